#pragma once

#include <array>
#include <cmath>
#include <opencv2/core/types.hpp>
#include <string>

namespace facespan {

// x runs to the right and y down; z runs away from the camera, and is zero in a flat picture.
using Point = cv::Point3f;

// What was not seen is NaN, and so is all that is computed from it.
inline const Point kUnseen{NAN, NAN, NAN};
inline bool is_seen(const Point& point) { return std::isfinite(point.x + point.y + point.z); }

// The person's own left and right.
enum Side { kLeftSide, kRightSide };
constexpr std::array kSides{kLeftSide, kRightSide};
inline Side opposite(Side side) { return side == kLeftSide ? kRightSide : kLeftSide; }
std::string name_of(Side side);  // "left"

// What each side of a body has. Those from kPalm on come from the hand's own network.
enum Keypoint {
  kEye,
  kEar,
  kShoulder,
  kElbow,
  kWrist,
  kOuterKnuckle,  // The little finger's.
  kInnerKnuckle,  // The forefinger's.
  kThumb,
  kHip,
  kKnee,
  kAnkle,
  kHeel,
  kToe,
  kPalm,  // Its base.
  kForefingerBase,
  kForefingerTip,
  kMiddleFingerBase,
  kMiddleFingerTip,
  kKeypointsOfASide
};

// The keypoints of one body at one time, in any unit.
struct Skeleton {
  static constexpr int kSize = 1 + 2 * kKeypointsOfASide;
  static constexpr int kNose = 0;

  Skeleton() { points.fill(kUnseen); }

  static constexpr int position(Side side, Keypoint keypoint) { return 1 + 2 * keypoint + side; }
  static std::string name(int position);  // As COCO has them: "nose", "left_eye".

  Point& at(Side side, Keypoint keypoint) { return points[position(side, keypoint)]; }
  const Point& at(Side side, Keypoint keypoint) const { return points[position(side, keypoint)]; }

  // Midway between the left one and the right one.
  Point middle(Keypoint keypoint) const {
    return (at(kLeftSide, keypoint) + at(kRightSide, keypoint)) / 2;
  }

  std::array<Point, kSize> points;
};

// As a mirror at x = 0 shows it.
Skeleton mirrored(const Skeleton& skeleton);

}  // namespace facespan
