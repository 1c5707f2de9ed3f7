#pragma once

#include "facespan/face/detect/detector.h"

namespace facespan {

// OpenCV's cascade of Haar features (Viola and Jones, 2001). It finds upright faces seen from the
// front, and no landmarks: each face gets the places that they usually have in its box.
class Cascade : public Detector {
 public:
  using Detector::Detector;

  std::vector<Face> search(const Image& photo, const SearchPlan& plan) const override;

 protected:
  // It finds no face that is the wrong way up, and other things seldom get 14 votes.
  std::optional<Righting> righting() const override {
    return Righting{.likely = 0.77F, .sure = 0.77F, .side = 320};
  }
};

// Where the landmarks usually lie in one of the cascade's boxes.
Landmarks cascade_landmarks(const Box& box);

}  // namespace facespan
