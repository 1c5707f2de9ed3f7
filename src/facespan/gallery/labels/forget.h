#pragma once

#include "facespan/gallery/search/search.h"

namespace facespan {

// Throws InputError, with the nearest name, if there is no such person. `calibration` is called
// only if there are faces to search, as the encoder may no longer be at hand.
Erasure plan_erasure(const Gallery& gallery, const std::string& name,
                     const std::function<Calibration()>& calibration);

// Adds faces to those that it erases. Throws InputError for one that the gallery lacks or that has
// a name.
void confirm_faces(const Gallery& gallery, std::span<const FaceId> faces, Erasure& erasure);

// Leaves the person's name, faces and embeddings in no byte of the file, and empties the work
// cache. Only where each face lay is kept, so that no scan brings it back. If it throws, nothing is
// erased.
Remains forget(Gallery& gallery, const Erasure& erasure);

}  // namespace facespan
