#pragma once

// The library: the folders that were given to scans, which are its roots, and what lies in them.
// Paths are as root_of() gives them.

#include <set>

#include "facespan/gallery/results.h"

namespace facespan {

// Where scans look, as the gallery had it when this was made.
class Library {
 public:
  explicit Library(const Gallery& gallery);

  // The nearest root at or above `path`; empty if there is none.
  Path root_above(const Path& path) const;

  // Whether the scan of a root above `folder` comes to it.
  bool reaches(const Path& folder) const;

  // Whether a folder between the file and its root has a ".nomedia".
  bool hides(const Path& file) const;

 private:
  std::set<Path> roots_;
};

std::vector<LibraryFolder> library_folders(const Gallery& gallery);  // In the order of their paths.

// Makes it a root, unless the library reaches it already. Roots within it stay roots.
void add_to_library(Gallery& gallery, const Path& folder);

// Those that are gone from the disk and have no file left in the gallery, as after a move.
void drop_vanished_folders(Gallery& gallery);

// Drops a folder's files and their faces, but for what users did to them, and returns how many
// files. A root leaves the roots within it as they are. Throws InputError if the folder is not in
// the library, or is only a part of a root.
std::int64_t remove_folder(Gallery& gallery, const Path& folder);

}  // namespace facespan
