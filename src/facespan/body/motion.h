#pragma once

#include "facespan/body/pose.h"
#include "facespan/media/video.h"

namespace facespan {

// How a body moved since the frame before, from the optical flow inside its mask less the camera's:
// its own speed, and how much flow there is sideways, down and up in four bands from head to feet,
// both with that speed and without. In body sizes a second, and the same in a mirror. Empty if it
// cannot be measured.
std::vector<float> body_motion(const Frame& before, const Frame& now, const Pose& pose);

}  // namespace facespan
