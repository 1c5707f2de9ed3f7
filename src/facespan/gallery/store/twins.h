#pragma once

// A large JPEG or HEIC that was scanned has a key but no hash of its pixels. A photo of an earlier
// format, or one that came as pixels or embedded faces, has the hash but no key. Two such rows are
// twins if all else says that they are one photo.

#include "facespan/gallery/contents.h"

namespace facespan {

enum class Certainty { kLikely, kPossible };  // The second is for those who can then make sure.

// The photo of the same size and nearly the same perceptual hash that has one of `faces` in the
// same place. A forgotten face, on either side, has no embedding and counts by its place alone.
std::optional<MediaId> find_twin(const Gallery& gallery, const Content& photo,
                                 std::span<const NewFace> faces, Certainty certainty);

}  // namespace facespan
