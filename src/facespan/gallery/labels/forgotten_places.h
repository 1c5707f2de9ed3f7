#pragma once

#include "facespan/gallery/gallery.h"

namespace facespan {

// Where faces of a photo or video were forgotten, for labels that come from outside the gallery. A
// place that has been given a face again is not among them.
class ForgottenPlaces {
 public:
  // `faces` are those that it has now, and `time` picks a moment of a video.
  ForgottenPlaces(const Gallery& gallery, MediaId media, std::span<const StoredFace> faces,
                  std::optional<double> time = {});

  bool empty() const { return forgotten_.empty(); }

  // Whether a label at `box`, in pixels, means a forgotten face sooner than any other.
  bool hold(const Box& box) const;

 private:
  std::vector<Box> present_;
  std::vector<Box> forgotten_;
};

}  // namespace facespan
