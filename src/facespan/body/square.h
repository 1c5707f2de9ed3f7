#pragma once

#include "facespan/media/image.h"

namespace facespan {

// A square of a picture, perhaps turned and perhaps reaching past its edges, that a network is
// shown.
struct Square {
  cv::Point2f centre;
  cv::Point2f up;  // From the centre to the middle of the top side.

  static Square upright(cv::Point2f centre, float side) { return {centre, {0, -side / 2}}; }

  float side() const { return 2 * std::hypot(up.x, up.y); }

  // The place in the picture of a point of the square, whose corners are (0, 0) and (1, 1).
  cv::Point2f place_of(cv::Point2f point) const;

  // A direction in the square as a direction in the picture, of the same length.
  cv::Point3f turned(cv::Point3f direction) const;

  // Its content as an upright image of `pixels` a side; black where the picture has ended.
  Image crop(const Image& picture, int pixels) const;
};

}  // namespace facespan
