#pragma once

#include "facespan/body/square.h"
#include "facespan/nets/network.h"

namespace facespan {

// Where a body may be.
struct BodyProposal {
  Square region;  // To show the pose network.
  Box head;
  float confidence = 0;
};

// BlazePose's detector. Immutable, so threads may share one.
class BodyDetector {
 public:
  BodyDetector();

  // The bodies that fill about a third of `window` or more, the likeliest first.
  std::vector<BodyProposal> find(const Image& picture, const Square& window) const;

 private:
  Network network_;
};

// Overlapping windows of falling size, in one of which any body is large enough to be found. The
// first is the whole picture.
std::vector<Square> search_windows(cv::Size picture);

// The region of a body, from the two points by which BlazePose frames it.
inline Square region_of_body(cv::Point2f hips, cv::Point2f above_head) {
  return {hips, 1.25F * (above_head - hips)};
}

}  // namespace facespan
