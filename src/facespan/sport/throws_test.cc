#include <rapidcheck/gtest.h>

#include <numbers>

#include "facespan/core/testing.h"
#include "facespan/sport/consistency.h"

namespace facespan {
namespace {

constexpr double kOneDegree = std::numbers::pi / 180;

// A shooter from the side. The elbow goes from 80 to 170 degrees, fastest at `release`, where it is
// at 125 and opens by 90 / (2 * 0.1) = 450 a second. The knee is at its least, 110, 0.3 s earlier.
struct Shooter {
  Skeleton at(double time) const {
    const double since = time - release;
    const double elbow = 125 + 45 * std::tanh(since / 0.1);
    const double lift = 80 + 60 * std::tanh((since + 0.25) / 0.15);
    const double knee = 170 - 60 * std::exp(-std::pow((since + 0.3) / 0.2, 2));
    const auto towards = [](double from_down) {
      return Point(std::sin(from_down * kOneDegree), std::cos(from_down * kOneDegree), 0);
    };
    Skeleton body;
    body.at(hand, kHip) = {300, 300, 0};
    body.at(hand, kShoulder) = {300, 250, 0};
    body.at(hand, kElbow) = body.at(hand, kShoulder) + 30 * towards(lift);
    body.at(hand, kWrist) = body.at(hand, kElbow) + 28 * towards(lift + 180 - elbow);
    body.at(hand, kKnee) = body.at(hand, kHip) + 45 * towards(90 - knee / 2);
    body.at(hand, kAnkle) = body.at(hand, kKnee) + 45 * towards(knee / 2 - 90);
    return body;
  }

  Clip film(int rate, double seconds = 4) const {
    Clip clip;
    for (int i = 0; i < seconds * rate; ++i)
      append(clip, {.frame = i, .shown = {1.0 * i / rate}, .pose = Pose::of(at(1.0 * i / rate))});
    return clip;
  }

  double release = 2;
  Side hand = kRightSide;
};

TEST(Throws, AreMeasuredAtTheDipAndTheReleaseWithEitherHandAtAnyFrameRate) {
  for (const auto& [rate, hand] : {std::pair(30, kRightSide), {60, kLeftSide}, {240, kRightSide}}) {
    const std::vector<Throw> throws = find_throws(Shooter{.hand = hand}.film(rate));

    ASSERT_EQ(throws.size(), 1);
    EXPECT_EQ(throws[0].hand, hand);
    EXPECT_EQ(throws[0].release.frame, 2 * rate);
    EXPECT_NEAR(throws[0].dip->time, 1.7, 1e-6);
    EXPECT_NEAR(throws[0].measure("elbow_at_release"), 125, 0.01);
    EXPECT_NEAR(throws[0].measure("elbow_rate_at_release"), 450, 70);
    EXPECT_NEAR(throws[0].measure("knee_at_dip"), 110, 0.01);
    EXPECT_NEAR(throws[0].measure("knee_rate_at_dip"), 0, 15);
    EXPECT_TRUE(std::isnan(throws[0].measure("wrist_at_release")));
  }
}

TEST(Throws, ThereIsNoneInArmsThatAreHeldUpOrDown) {
  EXPECT_THAT(find_throws(Shooter{.release = -5}.film(30)), testing::IsEmpty());
  EXPECT_THAT(find_throws(Shooter{.release = 50}.film(30)), testing::IsEmpty());
}

TEST(Throws, WithoutLegsThereIsNoDip) {
  Clip clip = Shooter().film(30);
  for (Moment& moment : clip) moment.pose.seen.at(kRightSide, kKnee) = kUnseen;

  const Throw motion = find_throws(clip).at(0);

  EXPECT_FALSE(motion.dip);
  EXPECT_TRUE(std::isnan(motion.measure("elbow_at_dip")));
  EXPECT_NEAR(motion.measure("elbow_at_release"), 125, 0.01);
}

RC_GTEST_PROP(Throws, NothingAfterTheBallLeavesReachesAMeasure, (std::uint64_t seed)) {
  cv::RNG random(seed);
  const Index leaves = *rc::gen::inRange(60, 64);
  Clip clip = Shooter().film(30, 2.5);
  for (Moment& moment : clip)
    moment.ball =
        moment.pose.seen.at(kRightSide, kWrist) + Point(moment.frame < leaves ? 10 : 100, 0, 0);
  Clip altered = clip;
  for (Moment& moment : altered | std::views::drop(leaves)) {
    for (Point& point : moment.pose.seen.points)
      point += Point(random.uniform(-9, 10), random.uniform(-9, 10), 0);
  }

  const Throw motion = find_throws(clip).at(0);
  const Throw other = find_throws(altered).at(0);

  RC_ASSERT(other.release.frame == motion.release.frame);
  RC_ASSERT(motion.release.frame < leaves);
  RC_ASSERT(fmt::format("{}", other.measures) == fmt::format("{}", motion.measures));
}

TEST(Throws, ARateThatTheFramesCannotResolveIsMissing) {
  const Throw motion = find_throws(Shooter().film(15)).at(0);

  EXPECT_TRUE(std::isnan(motion.measure("elbow_rate_at_release")));
  EXPECT_NEAR(motion.measure("elbow_at_release"), 125, 0.01);
}

TEST(Throws, SlowMotionIsMeasuredInTheTimeOfLife) {
  Clip clip = Shooter().film(120);
  for (Moment& moment : clip) {
    moment.shown = {4 * moment.shown.start, 4 * moment.shown.end};
    moment.speed = 0.25;
  }

  const Throw motion = find_throws(clip).at(0);

  EXPECT_NEAR(motion.release.time, 8, 1e-6);
  EXPECT_NEAR(motion.measure("dip_to_release"), 0.3, 1e-6);
  EXPECT_NEAR(motion.measure("elbow_rate_at_release"), 450, 70);
}

RC_GTEST_PROP(Throws, NothingAfterAMarkedReleaseReachesAMeasure, (std::uint64_t seed)) {
  cv::RNG random(seed);
  const Index release = *rc::gen::inRange(58, 64);
  Clip clip = Shooter().film(30, 2.5);
  clip[release].release = kRightSide;
  Clip altered = clip;
  for (Moment& moment : altered | std::views::drop(release + 1)) {
    for (Point& point : moment.pose.seen.points)
      point += Point(random.uniform(-90, 90), random.uniform(-90, 90), 0);
  }

  const Throw motion = find_throws(altered).at(0);

  RC_ASSERT(motion.release.frame == release);
  RC_ASSERT(fmt::format("{}", motion.measures) ==
            fmt::format("{}", find_throws(clip).at(0).measures));
}

TEST(Throws, TheDipIsNotSoughtBeforeAJumpCut) {
  Clip clip = Shooter().film(30);
  for (Moment& moment : clip | std::views::take(54)) {
    for (Point& point : moment.pose.seen.points) point.x += 200;
  }

  EXPECT_EQ(find_throws(clip).at(0).dip->frame, 54);
}

TEST(Throws, EachOfALongTrackIsFoundOnce) {
  Footage footage;
  for (int i = 0; i < 70 * 30; ++i) {
    const double time = i / 30.0;
    const Shooter shooter{.release = 10 * std::clamp(std::round(time / 10), 1.0, 6.0)};
    footage.add(
        0, {.frame = i, .shown = {time, time + 1 / 30.0}, .pose = Pose::of(shooter.at(time))}, 1);
  }
  footage.finish([](const BodyTrack& /*person*/) { return Footage::Role::kWanted; });

  std::vector<Index> frames;
  for (const Throw& motion : find_throws(footage, footage.people()[0]))
    frames.push_back(motion.release.frame);

  EXPECT_THAT(frames, testing::ElementsAre(300, 600, 900, 1200, 1500, 1800));
}

TEST(Consistency, GivesTheSpreadAndPointsOutTheOddThrow) {
  std::vector<Throw> throws;
  for (const double knee : {118, 120, 122, 118, 120, 122, 120, 150, 120}) {
    throws.push_back({.measures = std::vector<double>(throw_measures().size(), NAN)});
    throws.back().measures[0] = knee;
  }

  const Consistency consistency = Consistency::of(throws);

  EXPECT_NEAR(consistency.spreads[0].mean, 123.333, 1e-3);
  EXPECT_NEAR(consistency.spreads[0].deviation, std::sqrt(816.0 / 8), 1e-6);
  EXPECT_EQ(consistency.spreads[1].count, 0);
  ASSERT_EQ(consistency.oddities.size(), 1);
  EXPECT_EQ(consistency.oddities[0].position, 7);
  EXPECT_EQ(consistency.oddities[0].usual, 120);
}

}  // namespace

}  // namespace facespan
