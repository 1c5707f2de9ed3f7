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

// Of a name and the faces that bear it, with no search for others. Nothing if it is the former name
// of someone who stays.
std::optional<Erasure> erasure_of_name(const Gallery& gallery, const std::string& name);

// The one way in which people leave a gallery. It leaves their names, faces, embeddings and visits
// in no byte of the file, takes them out of their `own_sidecars`, and empties the work cache. Only
// where each face lay is kept, so that no scan brings it back. If it throws, nothing is erased.
Remains forget(Gallery& gallery, std::span<const Erasure> erasures);
inline Remains forget(Gallery& gallery, const Erasure& erasure) {
  return forget(gallery, {&erasure, 1});
}

}  // namespace facespan
