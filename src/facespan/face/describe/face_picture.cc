#include "facespan/face/describe/face_picture.h"

#include <algorithm>

namespace facespan {

Image face_picture(const Image& photo, const Box& box) {
  constexpr int kPictureSide = 112;
  const int side = std::clamp(cvRound(1.35 * std::max(box.width, box.height)), 1,
                              std::min(photo.cols, photo.rows));
  const cv::Point corner = (box.tl() + box.br() - cv::Point2f(side, side)) / 2;
  const cv::Rect square(std::clamp(corner.x, 0, photo.cols - side),
                        std::clamp(corner.y, 0, photo.rows - side), side, side);
  return quickly_fitted_within(photo(square), kPictureSide).clone();
}

}  // namespace facespan
