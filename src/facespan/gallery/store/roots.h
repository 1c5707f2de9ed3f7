#pragma once

// The folders that were given to scans, and those that are left out of them.

#include <set>

#include "facespan/gallery/gallery.h"

namespace facespan {

// One may lie within another.
std::set<Path> roots_of(const Gallery& gallery);
void add_root(Gallery& gallery, const Path& folder);
void drop_root(Gallery& gallery, const Path& folder);

std::set<Path> excluded_folders(const Gallery& gallery);
void add_exclusion(Gallery& gallery, const Path& folder);
void drop_exclusion(Gallery& gallery, const Path& folder);

}  // namespace facespan
