#include "facespan/core/folder_lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>

namespace facespan {

FolderLock::FolderLock(const Path& folder)
    : descriptor_(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
  while (flock(descriptor_, LOCK_EX) != 0 && errno == EINTR) {
  }
}

FolderLock::~FolderLock() { close(descriptor_); }

Path FolderLock::folder_of(const Path& file) {
  std::error_code unreachable;
  return std::filesystem::weakly_canonical(std::filesystem::absolute(file), unreachable)
      .parent_path();
}

}  // namespace facespan
