#pragma once

#include "facespan/face/describe/align.h"
#include "facespan/face/detect/detector.h"

namespace facespan {

// In place of a detector, for pictures that are each one face, framed as aligned_face() frames it.
class AlignedCrops : public Detector {
 public:
  bool finds_landmarks() const override { return true; }

  std::vector<Face> search(const Image& photo, const SearchPlan& /*plan*/) const override {
    return {face_of_crop(photo.size())};
  }
};

}  // namespace facespan
