#pragma once

// For this module's sources: how a scan respects what users did before it. In a transaction.

#include "facespan/gallery/contents.h"

namespace facespan {

// Where a face lies, or lay before it was forgotten.
struct Place {
  Box box;
  std::optional<TimeSpan> span;

  bool holds(const Box& other, const std::optional<double>& time) const;
};

std::vector<Place> erased_places(const Gallery& gallery, MediaId media);

// Makes `faces` those of the photo or video, but for the forgotten ones. Of the faces that it had,
// those that a user has touched stay, and so keep others from their places. Returns how many of the
// faces are new.
Index replace_found_faces(Gallery& gallery, MediaId media, std::span<const NewFace> faces);

}  // namespace facespan
