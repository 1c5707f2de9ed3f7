#pragma once

#include "facespan/body/pose.h"
#include "facespan/nets/network.h"

namespace facespan {

// MediaPipe's hand network. Immutable, so threads may share one.
class HandEstimator {
 public:
  HandEstimator();

  // Adds the fingers of each hand that is seen, and large enough to show them.
  void add_fingers(const Image& picture, Pose& pose) const;

 private:
  Network network_;
};

}  // namespace facespan
