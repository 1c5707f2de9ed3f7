#pragma once

#include "facespan/body/background.h"

namespace facespan {

// The upright shapes that move in front of a still camera, and so may be people. They are in the
// frame, the tallest first. A frame without a background has none.
std::vector<Box> moving_figures(const BackedFrame& backed);

}  // namespace facespan
