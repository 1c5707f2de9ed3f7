#pragma once

#include "facespan/core/files.h"

namespace facespan {

// Held while a file is read, changed and written back, so that no other thread or process does the
// same meanwhile. It is on the folder, since writing replaces the file. It waits for its turn, and
// ends with its process. A folder that is missing or cannot be locked goes without.
class FolderLock {
 public:
  explicit FolderLock(const Path& folder);
  ~FolderLock();
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;

  static Path folder_of(const Path& file);  // Where it really lies, if it is a link.

 private:
  int descriptor_;
};

}  // namespace facespan
