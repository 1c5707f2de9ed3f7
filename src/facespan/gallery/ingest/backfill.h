#pragma once

#include <functional>
#include <set>

#include "facespan/gallery/gallery.h"

namespace facespan {

// Adds what format 2 did not store, and only the photos can give: their hashes and tags, and the
// sharpness of their faces. It reads those files below `folders` that are `wanted` and still as
// they were.
void fill_in_from_photos(Gallery& gallery, const std::set<Path>& folders,
                         const std::function<bool(const Path&)>& wanted);

// Gives each face that is_outdated() a new embedding and picture, from the same files.
void renew_outdated_faces(Gallery& gallery, const Encoder& encoder, const std::set<Path>& folders,
                          const std::function<bool(const Path&)>& wanted);

}  // namespace facespan
