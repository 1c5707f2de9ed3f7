#pragma once

// Where a person's name or face lies outside the gallery. `keys` are those of their names.

#include <set>

#include "facespan/gallery/results.h"

namespace facespan {

Holders find_holders(const Gallery& gallery, const std::set<std::string>& keys);

// Takes the names out of `own_sidecars`. One that cannot be written moves to `sidecars`, and is
// returned.
std::vector<Skipped> clean_sidecars(Holders& holders, const std::set<std::string>& keys);

}  // namespace facespan
