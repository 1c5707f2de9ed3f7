#include "facespan/face/face.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "facespan/face/align.h"

namespace facespan {

float clarity(const Image& photo, const Face& face) {
  const Landmarks& points = face.landmarks;
  const cv::Point2f across = (points[1] - points[0] + points[4] - points[3]) / 2;
  if (across == cv::Point2f()) return 1;  // A whole photo that is taken as one face.

  // From 0 with the nose midway between the eyes to 0.5 with it under one of them.
  const cv::Point2f middle = (points[0] + points[1] + points[3] + points[4]) / 4;
  const double turn = std::abs((points[2] - middle).dot(across)) / across.dot(across);

  // The contrast of fine detail, as a share of the brightness.
  Image middle_part;
  to_gray(aligned_face(photo, face, 64))(cv::Rect(12, 18, 40, 40)).convertTo(middle_part, CV_32F);
  Image smooth;
  cv::GaussianBlur(middle_part, smooth, {}, 1);
  const double detail = cv::norm(middle_part, smooth) / 40 / (cv::mean(smooth)[0] + 10);

  // Each as a multiple of what is just enough.
  const double worst = std::min(
      {std::max(face.box.width, face.box.height) / 36.0, 0.55 / (turn + 0.01), detail / 0.025});
  return static_cast<float>(worst / (1 + worst));
}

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
