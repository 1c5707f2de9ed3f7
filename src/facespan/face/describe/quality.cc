#include "facespan/face/describe/quality.h"

#include <cmath>
#include <numbers>
#include <opencv2/imgproc.hpp>

#include "facespan/face/describe/align.h"
#include "facespan/face/describe/face_picture.h"

namespace facespan {
namespace {

cv::Point2f across(const Landmarks& points) {
  return (points[1] - points[0] + points[4] - points[3]) / 2;
}

cv::Point2f down(const Landmarks& points) {
  return (points[3] - points[0] + points[4] - points[1]) / 2;
}

// How far the nose lies from the middle of the eyes and the mouth, in lengths of `axis`.
float nose_along(cv::Point2f axis, const Landmarks& points) {
  const cv::Point2f middle = (points[0] + points[1] + points[3] + points[4]) / 4;
  return (points[2] - middle).dot(axis) / std::max(axis.dot(axis), 1e-6F);
}

// From a multiple of what is just clear enough to a score from 0 to 1.
float score_of(double multiple) { return static_cast<float>(multiple / (1 + multiple)); }

// From the contrast of fine detail, as a share of the brightness.
float sharpness_score(const Image& photo, const Face& face) {
  Image middle;
  to_gray(aligned_face(photo, face, 64, Border::kContinued))(cv::Rect(12, 18, 40, 40))
      .convertTo(middle, CV_32F);
  Image smooth;
  cv::GaussianBlur(middle, smooth, {}, 1);
  return score_of(cv::norm(middle, smooth) / 40 / (cv::mean(smooth)[0] + 10) / 0.025);
}

float degrees(float radians) { return radians * 180 / std::numbers::pi_v<float>; }

}  // namespace

float size_score(const Face& face, int reduction) {
  return score_of(reduction * size_of(face) / 36.0);
}

// The offset is 0.5 with the nose under one eye.
float pose_score(const Face& face) {
  return score_of(0.55 / (std::abs(nose_along(across(face.landmarks), face.landmarks)) + 0.01));
}

HeadPose head_pose(const Face& face) {
  // In lengths of the axes: how far a nose stands out, and lies below the middle in a level head.
  constexpr float kNoseDepth = 0.45F;
  constexpr float kNoseDrop = 0.07F;
  if (is_whole_photo(face)) return {};
  const Landmarks& points = face.landmarks;
  const cv::Point2f right = across(points);
  const cv::Point2f below = down(points);
  return {.yaw = degrees(std::atan2(nose_along(right, points), kNoseDepth)),
          .pitch = degrees(std::atan2(kNoseDrop - nose_along(below, points), kNoseDepth)),
          .roll = degrees(std::atan2(right.y - below.x, right.x + below.y))};
}

int whole_size_of(const Face& face) {
  const cv::Rect pixels = whole_pixels(face.box);
  return std::max(pixels.width, pixels.height);
}

Quality measure_quality(const Image& photo, const Face& face, int reduction) {
  if (is_whole_photo(face)) return {1, 1};
  const float sharpness = sharpness_score(photo, face);
  return {std::min({size_score(face, reduction), pose_score(face), sharpness}), sharpness};
}

std::string flaw_of(const Face& face) {
  const float sharpness = face.quality.sharpness.value_or(face.quality.score + 1e-4F);
  if (sharpness < std::min(size_score(face), pose_score(face))) return "too blurred or dark";
  return size_score(face) <= pose_score(face) ? "too small" : "turned too far away";
}

}  // namespace facespan
