#include "facespan/face/face.h"

#include <algorithm>
#include <cmath>

namespace facespan {

Index main_face(std::span<const Face> faces, cv::Size photo) {
  // A face a quarter of the photo off centre must be 1.6 times as wide to draw level.
  constexpr float kSpread = 0.25F;
  const auto prominence = [&](const Face& face) {
    const cv::Point2f centre = (face.box.tl() + face.box.br()) / 2;
    const float off_centre =
        std::hypot(centre.x / photo.width - 0.5F, centre.y / photo.height - 0.5F);
    return std::sqrt(face.box.area()) *
           std::exp(-off_centre * off_centre / (2 * kSpread * kSpread));
  };
  return std::ranges::max_element(faces, {}, prominence) - faces.begin();
}

}  // namespace facespan
