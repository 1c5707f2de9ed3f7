#pragma once

#include "facespan/gallery/search.h"

namespace facespan {

// What forgetting erases.
struct Erasure {
  std::optional<Person> person;  // With every face that bears their name.

  // Faces without a name: those that are surely the person's, and those that a user has confirmed.
  std::vector<FaceId> unnamed;

  // The other unnamed faces that may be theirs, the likeliest first. They are left unless
  // confirmed.
  std::vector<Hit> look_alikes;

  // Adds faces to `unnamed`. Throws InputError for one that the gallery lacks or that has a name.
  void confirm(const Gallery& gallery, std::span<const FaceId> faces);
};

// With no name, it erases only what is then confirmed. Throws InputError, with the nearest name, if
// there is no such person.
Erasure plan_erasure(const Gallery& gallery, const std::optional<std::string>& name);

// What is left of a person for the user to see to.
struct Remains {
  std::vector<Path> paths;  // That spell out their name, but whose photos hold someone else.
  std::string trouble;      // Why traces may be left in the cache or the file; empty if none are.
};

// Leaves the person's name, faces and embeddings in no byte of the file, and empties the work
// cache. Only where each face lay is kept, so that no scan brings it back. If it throws, nothing is
// erased.
Remains forget(Gallery& gallery, const Erasure& erasure);

}  // namespace facespan
