#include "facespan/body/skeleton.h"

namespace facespan {

std::string name_of(Side side) { return side == kLeftSide ? "left" : "right"; }

std::string Skeleton::name(int position) {
  constexpr std::array<const char*, kKeypointsOfASide> kNames{"eye",
                                                              "ear",
                                                              "shoulder",
                                                              "elbow",
                                                              "wrist",
                                                              "outer_knuckle",
                                                              "inner_knuckle",
                                                              "thumb",
                                                              "hip",
                                                              "knee",
                                                              "ankle",
                                                              "heel",
                                                              "toe",
                                                              "palm",
                                                              "forefinger_base",
                                                              "forefinger_tip",
                                                              "middle_finger_base",
                                                              "middle_finger_tip"};
  if (position == kNose) return "nose";
  return name_of(kSides[(position - 1) % 2]) + "_" + kNames[(position - 1) / 2];
}

Skeleton mirrored(const Skeleton& skeleton) {
  Skeleton result = skeleton;
  for (Point& point : result.points) point.x = -point.x;
  for (int left = 1; left < Skeleton::kSize; left += 2) {
    std::swap(result.points[left], result.points[left + 1]);
  }
  return result;
}

}  // namespace facespan
