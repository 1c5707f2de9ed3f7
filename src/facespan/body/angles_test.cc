#include "facespan/body/angles.h"

#include <rapidcheck/gtest.h>

#include <Eigen/Geometry>
#include <numbers>

#include "facespan/body/smoothing.h"
#include "facespan/core/testing.h"

namespace facespan {
namespace {

constexpr double kDegree = std::numbers::pi / 180;

// Builds a body outwards from the hip, bending each joint by a known angle, within one plane or
// with each bone also twisted about the one before it.
class Builder {
 public:
  Builder(Point start, bool in_space) : in_space_(in_space), start_(start.x, start.y, start.z) {}

  Skeleton build(Side side, const std::map<Joint, double>& angles) const {
    const auto from = [&](const Eigen::Vector3d& before, const Eigen::Vector3d& corner,
                          Joint joint) { return bent(before, corner, angles.at(joint)); };
    const Eigen::Vector3d hip = start_;
    const Eigen::Vector3d shoulder = hip + Eigen::Vector3d(7, -50, in_space_ ? 9 : 0);
    const Eigen::Vector3d knee = from(shoulder, hip, Joint::kHip);
    const Eigen::Vector3d elbow = from(hip, shoulder, Joint::kShoulder);
    const Eigen::Vector3d wrist = from(shoulder, elbow, Joint::kElbow);
    const Eigen::Vector3d knuckles = from(elbow, wrist, Joint::kWrist);
    const Eigen::Vector3d across(3, 2, 0);

    Skeleton skeleton;
    for (const auto& [keypoint, place] : std::map<Keypoint, Eigen::Vector3d>{
             {kHip, hip},
             {kShoulder, shoulder},
             {kKnee, knee},
             {kAnkle, from(hip, knee, Joint::kKnee)},
             {kElbow, elbow},
             {kWrist, wrist},
             {kInnerKnuckle, knuckles + across},
             {kOuterKnuckle, knuckles - across},
             {kPalm, wrist},
             {kForefingerBase, knuckles + across},
             {kForefingerTip, from(wrist, knuckles + across, Joint::kForefinger)},
             {kMiddleFingerBase, knuckles},
             {kMiddleFingerTip, from(wrist, knuckles, Joint::kMiddleFinger)}}) {
      skeleton.at(side, keypoint) = Point(place.x(), place.y(), place.z());
    }
    return skeleton;
  }

 private:
  Eigen::Vector3d bent(const Eigen::Vector3d& before, const Eigen::Vector3d& corner,
                       double degrees) const {
    const Eigen::Vector3d back = (before - corner).normalized();
    const Eigen::Vector3d axis = in_space_
                                     ? Eigen::AngleAxisd(degrees, back) * back.unitOrthogonal()
                                     : Eigen::Vector3d::UnitZ().eval();
    return corner + Eigen::AngleAxisd(degrees * kDegree, axis) * back * 30;
  }

  bool in_space_;
  Eigen::Vector3d start_;
};

std::map<Joint, double> right_angles() {
  std::map<Joint, double> angles;
  for (const Joint joint : kJoints) angles[joint] = 90;
  return angles;
}

RC_GTEST_PROP(Angles, AreThoseThatTheBodyWasBuiltWith, (bool in_space, bool left)) {
  std::map<Joint, double> angles;
  for (const Joint joint : kJoints)
    angles[joint] = *rc::gen::resize(100, rc::gen::inRange(0, 1801)) / 10.0;
  const Side side = left ? kLeftSide : kRightSide;
  const Point hip(*rc::gen::inRange(0, 4000), *rc::gen::inRange(0, 4000), 0);

  const Skeleton skeleton = Builder(hip, in_space).build(side, angles);

  for (const auto& [joint, angle] : angles) {
    RC_ASSERT(std::abs(angle_of(skeleton, side, joint) - angle) < 0.01);
    RC_ASSERT(std::abs(angle_of(mirrored(skeleton), opposite(side), joint) - angle) < 0.01);
    RC_ASSERT(std::isnan(angle_of(skeleton, opposite(side), joint)));
  }
}

TEST(Angles, AnUnseenKeypointTakesOnlyItsOwnAnglesAway) {
  Skeleton skeleton = Builder({}, false).build(kLeftSide, right_angles());
  skeleton.at(kLeftSide, kWrist) = kUnseen;

  for (const Joint joint : kJoints) {
    EXPECT_EQ(std::isnan(angle_of(skeleton, kLeftSide, joint)),
              joint == Joint::kElbow || joint == Joint::kWrist);
  }
}

TEST(Angles, ABoneOfNoLengthMakesNone) {
  EXPECT_TRUE(std::isnan(angle_between({1, 2, 0}, {1, 2, 0}, {5, 5, 0})));
}

// The nose's x follows `place`, at frames that come unevenly.
Clip moving_nose(const std::function<double(double)>& place) {
  Clip clip;
  for (int i = 0; i < 60; ++i) {
    const double time = i / 30.0 + 0.004 * (i % 3);
    Skeleton skeleton;
    skeleton.points[Skeleton::kNose] = Point(place(time), 0, 0);
    append(clip, {.frame = i, .shown = {time, time}, .pose = Pose::of(skeleton)});
  }
  return clip;
}

double nose_of(const Moment& moment) { return moment.pose.seen.points[Skeleton::kNose].x; }

TEST(Smoothing, KeepsAParabolaAndItsSlopeToTheVeryEnds) {
  const Clip clip = moving_nose([](double time) { return 5 + 3 * time - 40 * time * time; });

  for (const Index at : {0, 17, 59}) {
    const Trend trend = trend_at(clip, at, nose_of);
    EXPECT_NEAR(trend.value, nose_of(clip[at]), 1e-3);
    EXPECT_NEAR(trend.rate, 3 - 80 * clip[at].time(), 1e-2);
  }
}

TEST(Smoothing, TakesOutMostJitter) {
  int sign = 1;
  const Clip clip = moving_nose([&](double /*time*/) { return sign = -sign; });

  for (Index at = 5; at < 55; ++at) EXPECT_LT(std::abs(nose_of(smoothed(clip, at))), 0.4);
}

TEST(Smoothing, NeitherFillsAGapNorIsPulledByIt) {
  Clip clip = moving_nose([](double /*time*/) { return 100; });
  clip[20].pose.seen = {};

  EXPECT_TRUE(std::isnan(nose_of(smoothed(clip, 20))));
  EXPECT_FLOAT_EQ(nose_of(smoothed(clip, 21)), 100);
}

}  // namespace

}  // namespace facespan
