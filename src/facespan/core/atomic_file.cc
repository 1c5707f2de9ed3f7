#include "facespan/core/atomic_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>
#include <fstream>
#include <random>

#include "facespan/core/error.h"

namespace facespan {

namespace fs = std::filesystem;

AtomicFile::AtomicFile(const Path& file, Readers readers) : file_(file) {
  make_folder(file.parent_path());
  std::error_code error;
  target_ = fs::weakly_canonical(fs::absolute(file), error);
  if (error) throw InputError("cannot write {}: {}", file, error.message());
  const fs::file_status old = fs::status(target_, error);
  // The write replaces what is there, which must not happen to a device such as /dev/null.
  if (fs::exists(old) && !fs::is_regular_file(old)) {
    throw InputError("cannot write {}: it exists and is not an ordinary file", file);
  }

  const Path folder = target_.parent_path();
  hidden_ = folder / fmt::format(".facespan-{}-{:x}", getpid(), std::random_device()());
  const mode_t mode = readers == Readers::kOwnerOnly ? 0600 : 0666;
  descriptor_ = open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode);
  if (descriptor_ < 0)
    descriptor_ = open(hidden_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode);
  require(descriptor_ >= 0);
  if (fs::exists(old)) fchmod(descriptor_, static_cast<mode_t>(old.permissions()) | S_IWUSR);
}

AtomicFile::~AtomicFile() {
  close(descriptor_);
  unlink(hidden_.c_str());
}

void AtomicFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    require(written >= 0 || errno == EINTR);
    if (written > 0) bytes.remove_prefix(written);
  }
}

Path AtomicFile::path() const { return fmt::format("/proc/self/fd/{}", descriptor_); }

void AtomicFile::finish() {
  require(fsync(descriptor_) == 0);
  require(access(hidden_.c_str(), F_OK) == 0 ||
          linkat(AT_FDCWD, path().c_str(), AT_FDCWD, hidden_.c_str(), AT_SYMLINK_FOLLOW) == 0);
  require(rename(hidden_.c_str(), target_.c_str()) == 0);
}

void AtomicFile::require(bool succeeded) const {
  if (!succeeded) throw InputError("cannot write {}: {}", file_, std::strerror(errno));
}

void require_writable(const Path& file) {
  Path folder = fs::absolute(file).parent_path();
  for (std::error_code unreachable; !fs::exists(folder, unreachable);)
    folder = folder.parent_path();
  if (!fs::is_directory(folder))
    throw InputError("cannot write {}: {} is not a folder", file, folder);
  if (access(folder.c_str(), W_OK | X_OK) != 0) {
    throw InputError("cannot write {}: {}", file, std::strerror(errno));
  }
}

bool has_any_mark(const Path& file, std::initializer_list<std::string_view> marks) {
  std::error_code absent;
  const std::uintmax_t size = fs::file_size(file, absent);
  if (absent) return false;
  std::ifstream stream(file, std::ios::binary);
  std::string part(std::min<std::uintmax_t>(size, 1024), '\0');
  for (const std::uintmax_t start : {std::uintmax_t{0}, size - part.size()}) {
    stream.seekg(static_cast<std::streamoff>(start)).read(part.data(), std::ssize(part));
    if (std::ranges::any_of(
            marks, [&](std::string_view mark) { return part.find(mark) != std::string::npos; }))
      return true;
  }
  return false;
}

void require_replaceable(const Path& file, std::string_view mark) {
  std::error_code absent;
  if (fs::file_size(file, absent) == 0 || absent || has_mark(file, mark)) return;
  throw InputError(
      "{} exists and is not an earlier output of this kind; choose another name or folder, or "
      "remove it first",
      file);
}

}  // namespace facespan
