#pragma once

#include "facespan/body/pose.h"

namespace facespan {

// Signs of a basketball near a body, from the spot of its size that is most orange against its
// surroundings: how much so, and weighted by that, where it is from the hips and the wrists. They
// are evidence for a classifier and no detection; a face or a red shoe gives weak ones.
std::vector<float> ball_cues(const Image& picture, const Pose& pose);
constexpr std::size_t kBallCues = 8;

// Red less green as a share of the brightness, which a wooden floor has far less of than a ball.
cv::Mat1f redness_of(const Image& picture);

}  // namespace facespan
