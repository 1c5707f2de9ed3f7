#pragma once

#include "facespan/gallery/results.h"

namespace facespan {

// Copies each photo or video with a hit into `folder`, once, under its own name. Nothing there is
// replaced: a name that another file has gets a number. Returns those that could not be read.
std::vector<Skipped> copy_hits(const Gallery& gallery, const Found& found, const Path& folder);

}  // namespace facespan
