#pragma once

#include "facespan/body/pose.h"
#include "facespan/nets/network.h"

namespace facespan {

// BlazePose's keypoints and mask. Immutable, so threads may share one.
class PoseEstimator {
 public:
  PoseEstimator();

  // The pose of the body in `region`. Its confidence says whether there is one.
  Pose estimate(const Image& picture, const Square& region) const;

 private:
  Network network_;
};

}  // namespace facespan
