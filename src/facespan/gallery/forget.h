#pragma once

#include "facespan/gallery/gallery.h"

namespace facespan {

// What forgetting a person erases.
struct Erasure {
  Person person;
  std::vector<FaceId> unnamed;  // The faces without a name that `find` takes for theirs.
};

// Throws InputError, with the nearest name, if there is no such person.
Erasure plan_erasure(const Gallery& gallery, const std::string& name);

// Leaves the person's name, faces and embeddings in no byte of the file, and empties the work
// cache. Only where each face lay is kept, so that no scan brings it back. Returns how many paths
// of other faces' photos it dropped because they spelt out the name.
std::int64_t forget(Gallery& gallery, const Erasure& erasure);

}  // namespace facespan
