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
AtomicFolder::AtomicFolder(const Path& folder)
    : folder_(folder), hidden_(folder / ".facespan-draft") {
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

void AtomicFolder::claim() {
  // The lock ends with its process, which tells a killed run's work from work that is in use.
  if (flock(lock_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw InputError("another command is writing to {}; name a new folder", folder_);
  }
  const auto is_unfinished = [&](const Path& entry) { return entry == hidden_; };
  if (!fs::is_directory(folder_) || !std::ranges::all_of(entries_in(folder_), is_unfinished)) {
    throw InputError("{} is not an empty folder; name a new one", folder_);
  }
  std::error_code error;
  fs::remove_all(hidden_, error);
  if (!error) fs::create_directory(hidden_, error);
  if (error) throw InputError("cannot write to {}: {}", folder_, error.message());
}

void AtomicFolder::finish() {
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
