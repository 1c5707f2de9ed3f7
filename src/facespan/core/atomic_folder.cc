#include "facespan/core/atomic_folder.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <vector>

#include "facespan/core/error.h"

namespace facespan {
namespace {

namespace fs = std::filesystem;

std::vector<Path> entries_in(const Path& folder) {
  std::error_code error;
  std::vector<Path> entries(fs::directory_iterator(folder, error), {});
  if (error) throw InputError("cannot read {}: {}", folder, error.message());
  return entries;
}

}  // namespace

// The work is not beside the folder, which may be a mount point or the only place to write to.
AtomicFolder::AtomicFolder(const Path& folder, IsReplaceable is_replaceable)
    : folder_(folder),
      hidden_(folder / ".facespan-draft"),
      is_replaceable_(std::move(is_replaceable)) {
  std::error_code error;
  remove_folder_ = !fs::exists(folder, error);
  if (remove_folder_) make_folder(folder);
  lock_ = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  try {
    claim();
  } catch (...) {
    close(lock_);
    throw;
  }
}

AtomicFolder::~AtomicFolder() {
  std::error_code ignored;
  fs::remove_all(hidden_, ignored);
  if (remove_folder_) rmdir(folder_.c_str());
  close(lock_);
}

bool AtomicFolder::may_replace(const Path& entry) const {
  if (!is_replaceable_ || fs::is_symlink(entry)) return false;
  if (fs::is_regular_file(entry)) return is_replaceable_(entry.lexically_relative(folder_));
  return fs::is_directory(entry) && !fs::is_empty(entry) &&
         std::ranges::all_of(entries_in(entry), [&](const Path& one) { return may_replace(one); });
}

std::vector<Path> AtomicFolder::entries_to_replace() const {
  if (fs::is_directory(folder_)) {
    std::vector<Path> entries = entries_in(folder_);
    std::erase(entries, hidden_);
    if (std::ranges::all_of(entries, [&](const Path& one) { return may_replace(one); }))
      return entries;
  }
  throw InputError("{} is not an empty folder{}; name a new one", folder_,
                   is_replaceable_ ? ", nor an earlier output as it was written" : "");
}

void AtomicFolder::claim() {
  // The lock ends with its process, which tells a killed run's work from work that is in use.
  if (flock(lock_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw InputError("another command is writing to {}; name a new folder", folder_);
  }
  entries_to_replace();
  std::error_code error;
  fs::remove_all(hidden_, error);
  if (!error) fs::create_directory(hidden_, error);
  if (error) throw InputError("cannot write to {}: {}", folder_, error.message());
}

void AtomicFolder::finish() {
  for (const Path& entry : entries_to_replace()) fs::remove_all(entry);
  std::vector<Path> moved;
  for (const Path& entry : entries_in(hidden_)) {
    std::error_code error;
    fs::rename(entry, folder_ / entry.filename(), error);
    if (error) {
      for (std::error_code ignored; const Path& each : moved) fs::remove_all(each, ignored);
      throw InputError("cannot write to {}: {}", folder_, error.message());
    }
    moved.push_back(folder_ / entry.filename());
  }
  remove_folder_ = false;
}

}  // namespace facespan
