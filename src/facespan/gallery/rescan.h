#pragma once

// For this module's sources: how a scan respects what users did before it. In a transaction.

#include "facespan/gallery/contents.h"

namespace facespan {

// Where a face lies, or lay before it was forgotten.
struct Place {
  Box box;
  std::optional<TimeSpan> span;
  std::optional<std::string> filed_as;  // The key of another's name that it was enrolled under.

  bool holds(const Box& other, const std::optional<double>& time) const;
};

std::vector<Place> erased_places(const Gallery& gallery, MediaId media);

// Adds `faces` to the photo or video, but for the forgotten ones and those that it has. With
// `replace`, the faces that it had go first, unless a user has touched them. Returns how many are
// new.
Index store_found_faces(Gallery& gallery, MediaId media, std::span<const NewFace> faces,
                        bool replace);

}  // namespace facespan
