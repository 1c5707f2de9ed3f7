#pragma once

#include <algorithm>

#include "facespan/media/image.h"

namespace facespan {

// `image` shrunk, if need be, to fit a square of `side` pixels.
inline Image thumbnail(const Image& image, int side) {
  const double scale = std::min(1.0, 1.0 * side / std::max(image.cols, image.rows));
  return resized(
      image, {std::max(cvRound(image.cols * scale), 1), std::max(cvRound(image.rows * scale), 1)});
}

}  // namespace facespan
