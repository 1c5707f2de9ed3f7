#pragma once

#include "facespan/face/match/matcher.h"
#include "facespan/gallery/gallery.h"

namespace facespan {

// A gallery's people as a Matcher takes them. Faces that are too poor to judge count for nothing,
// so a person who has only such is left out.
struct EnrolledPeople {
  std::vector<std::string> names;  // In the order of their keys.
  KnownPeople known;

  // It never holds all their faces.
  static EnrolledPeople of(const Gallery& gallery);

  std::optional<int> number_of(const std::string& name) const;
};

}  // namespace facespan
