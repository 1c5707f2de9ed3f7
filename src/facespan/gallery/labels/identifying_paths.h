#pragma once

// For this module's sources: the stored paths that would give a forgotten person's name away.

#include <set>

#include "facespan/gallery/gallery.h"

namespace facespan {

// Drops the paths that spell out one of the `names`, unless their photos hold someone else. Returns
// those that stay. `theirs` are the photos that the person was erased from. In a transaction.
std::vector<Path> drop_identifying_paths(Gallery& gallery, const std::set<std::string>& names,
                                         const std::set<MediaId>& theirs);

}  // namespace facespan
