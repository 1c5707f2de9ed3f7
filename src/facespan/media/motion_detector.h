#pragma once

#include "facespan/media/image.h"

namespace facespan {

// Tells whether anything has moved in front of a still camera.
class MotionDetector {
 public:
  // Takes the sketch of a frame, and compares it with the last in which something had moved. So
  // slow changes add up.
  bool sees_motion(const Image& sketch);

 private:
  Image reference_;
};

}  // namespace facespan
