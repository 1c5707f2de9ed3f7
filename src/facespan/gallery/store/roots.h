#pragma once

// The folders that were given to scans.

#include "facespan/gallery/results.h"

namespace facespan {

// In the order of their paths. None lies within another.
std::vector<LibraryFolder> library_folders(const Gallery& gallery);

// Unless it lies within one. It takes the place of those within it.
void add_root(Gallery& gallery, const Path& folder);

void drop_root(Gallery& gallery, const Path& folder);

}  // namespace facespan
