#pragma once

#include "facespan/face/detector.h"

namespace facespan {

// OpenCV's cascade of Haar features (Viola and Jones, 2001). It finds upright faces seen from the
// front, and no landmarks: each face gets the places that they usually have in its box.
class Cascade : public Detector {
 public:
  using Detector::Detector;

 protected:
  std::vector<Face> search(const Image& photo, Search search) const override;
};

// Where the landmarks usually lie in one of the cascade's boxes.
Landmarks cascade_landmarks(const Box& box);

}  // namespace facespan
