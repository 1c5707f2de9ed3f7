#pragma once

#include <algorithm>

#include "facespan/media/image.h"

namespace facespan {

// `image` shrunk, if need be, to fit a square of `side` pixels.
inline Image thumbnail(const Image& image, int side) {
  return fitted_within(image, std::min(side, std::max(image.cols, image.rows)));
}

}  // namespace facespan
