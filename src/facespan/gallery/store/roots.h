#pragma once

// The folders that were given to scans.

#include <set>

#include "facespan/gallery/gallery.h"

namespace facespan {

// One may lie within another.
std::set<Path> roots_of(const Gallery& gallery);
void add_root(Gallery& gallery, const Path& folder);
void drop_root(Gallery& gallery, const Path& folder);

}  // namespace facespan
