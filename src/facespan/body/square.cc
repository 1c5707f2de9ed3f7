#include "facespan/body/square.h"

#include <opencv2/imgproc.hpp>

namespace facespan {

cv::Point2f Square::place_of(cv::Point2f point) const {
  const cv::Point2f right(-up.y, up.x);
  return centre + (2 * point.x - 1) * right - (2 * point.y - 1) * up;
}

cv::Point3f Square::turned(cv::Point3f direction) const {
  const cv::Point2f flat = (place_of({direction.x, direction.y}) - place_of({0, 0})) / side();
  return {flat.x, flat.y, direction.z};
}

Image Square::crop(const Image& picture, int pixels) const {
  const std::vector corners{place_of({0, 0}), place_of({1, 0}), place_of({0, 1}), place_of({1, 1})};
  const cv::Rect area = cv::boundingRect(corners) & cv::Rect({0, 0}, picture.size());
  Image result = Image::zeros(pixels, pixels, picture.type());
  if (area.empty()) return result;

  // A warp only interpolates, so much shrinking is first done by averaging.
  const int step = std::max(static_cast<int>(side()) / pixels, 1);
  const Image part =
      resized(picture(area), {std::max(area.width / step, 1), std::max(area.height / step, 1)});

  // OpenCV counts from the centre of the first pixel, and a region from its corner.
  const cv::Point2f half(0.5F, 0.5F);
  std::vector<cv::Point2f> from;
  for (const cv::Point2f& corner : corners | std::views::take(3)) {
    from.push_back(cv::Point2f((corner.x - area.x) * part.cols / area.width,
                               (corner.y - area.y) * part.rows / area.height) -
                   half);
  }
  const std::vector to{-half, cv::Point2f(pixels, 0) - half, cv::Point2f(0, pixels) - half};
  cv::warpAffine(part, result, cv::getAffineTransform(from, to), result.size());
  return result;
}

}  // namespace facespan
