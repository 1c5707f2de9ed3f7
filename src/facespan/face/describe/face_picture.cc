#include "facespan/face/describe/face_picture.h"

#include <algorithm>

namespace facespan {
namespace {

int side_around(const Box& box) {
  return std::max(cvRound(1.35 * std::max(box.width, box.height)), 1);
}

cv::Rect centred_on(const Box& box, int side) {
  return {cv::Point((box.tl() + box.br() - cv::Point2f(side, side)) / 2), cv::Size(side, side)};
}

}  // namespace

cv::Rect picture_square(const Box& box) { return centred_on(box, side_around(box)); }

cv::Rect slid_picture_square(const Box& box, cv::Size photo) {
  const int side = std::min({side_around(box), photo.width, photo.height});
  const cv::Rect square = centred_on(box, side);
  return {std::clamp(square.x, 0, photo.width - side), std::clamp(square.y, 0, photo.height - side),
          side, side};
}

Image face_picture(const Image& photo, const Box& box) {
  const cv::Rect square = picture_square(box);
  const cv::Rect seen = square & cv::Rect({0, 0}, photo.size());
  const double scale = 1.0 * kPictureSide / square.width;
  const cv::Rect place((seen.tl() - square.tl()) * scale, (seen.br() - square.tl()) * scale);
  Image picture = Image::zeros(kPictureSide, kPictureSide, photo.type());
  if (seen.empty() || place.empty()) return picture;
  resized(quickly_fitted_within(photo(seen), std::max(place.width, place.height)), place.size())
      .copyTo(picture(place));
  return picture;
}

Face face_in_picture(Face face, const cv::Rect& square) {
  const float scale = 1.0F * kPictureSide / square.width;
  const cv::Point2f corner = square.tl();
  face.box = Box((face.box.tl() - corner) * scale, (face.box.br() - corner) * scale);
  if (face.landmarks == Landmarks()) return face;  // It has none.
  const cv::Point2f middle(0.5F, 0.5F);            // Of a pixel, from which a landmark is counted.
  for (cv::Point2f& point : face.landmarks) point = (point + middle - corner) * scale - middle;
  return face;
}

}  // namespace facespan
