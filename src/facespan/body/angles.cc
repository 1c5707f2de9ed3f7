#include "facespan/body/angles.h"

#include <numbers>

namespace facespan {

std::string name_of(Joint joint) {
  constexpr std::array<const char*, kJoints.size()> kNames{
      "knee", "hip", "elbow", "shoulder", "wrist", "forefinger", "middle_finger"};
  return kNames[static_cast<int>(joint)];
}

std::string name_of(Side side, Joint joint) { return name_of(side) + "_" + name_of(joint); }

double angle_between(const Point& first, const Point& corner, const Point& second) {
  const cv::Point3d one = first - corner;
  const cv::Point3d other = second - corner;
  if (!is_seen(one + other) || cv::norm(one) == 0 || cv::norm(other) == 0) return NAN;
  // The arc cosine would lose its precision where a limb is nearly straight.
  return std::atan2(cv::norm(one.cross(other)), one.dot(other)) * 180 / std::numbers::pi;
}

double angle_of(const Skeleton& skeleton, Side side, Joint joint) {
  const auto at = [&](Keypoint keypoint) { return skeleton.at(side, keypoint); };
  switch (joint) {
    case Joint::kKnee:
      return angle_between(at(kHip), at(kKnee), at(kAnkle));
    case Joint::kHip:
      return angle_between(at(kShoulder), at(kHip), at(kKnee));
    case Joint::kElbow:
      return angle_between(at(kShoulder), at(kElbow), at(kWrist));
    case Joint::kShoulder:
      return angle_between(at(kHip), at(kShoulder), at(kElbow));
    case Joint::kWrist:
      return angle_between(at(kElbow), at(kWrist), (at(kInnerKnuckle) + at(kOuterKnuckle)) / 2);
    case Joint::kForefinger:
      return angle_between(at(kPalm), at(kForefingerBase), at(kForefingerTip));
    case Joint::kMiddleFinger:
      return angle_between(at(kPalm), at(kMiddleFingerBase), at(kMiddleFingerTip));
  }
  return NAN;
}

std::vector<std::pair<std::string, double>> angles_of(const Pose& pose, bool in_space) {
  const Skeleton skeleton = in_space ? pose.seen_in_space() : pose.seen;
  std::vector<std::pair<std::string, double>> angles;
  for (const Joint joint : kJoints) {
    for (const Side side : kSides)
      angles.emplace_back(name_of(side, joint), angle_of(skeleton, side, joint));
  }
  return angles;
}

}  // namespace facespan
