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

  // Whether a scan of `input` must pass over this folder, as a user has left it out.
  bool excludes(const Path& folder, const Path& input) const;

  // Whether a folder between the file and its root has a ".nomedia".
  bool hides(const Path& file) const;

 private:
  std::set<Path> roots_;
  std::set<Path> excluded_;
};

std::vector<LibraryFolder> library_folders(const Gallery& gallery);  // In the order of their paths.

// Ends its exclusion, and makes it a root unless the library then reaches it. Roots within it stay.
void add_to_library(Gallery& gallery, const Path& folder);

// The roots that are gone from the disk and have no file left in the gallery, as after a move; and
// the excluded folders below `pruned` that are gone.
void drop_vanished_folders(Gallery& gallery, std::span<const Path> pruned);

// Drops a folder's files and their faces, but for what users did to them, and returns how many
// files. A root leaves the roots within it as they are. A folder that lies within a root is
// excluded from now on. Throws InputError if it is not in the library.
std::int64_t remove_folder(Gallery& gallery, const Path& given);

}  // namespace facespan
