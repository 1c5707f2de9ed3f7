#include <numbers>

#include "facespan/core/testing.h"
#include "facespan/sport/play.h"

namespace facespan {
namespace {

enum class Ending { kNet, kRebound, kShort, kHidden, kCaught };

// A free throw by the laws of physics, as a level camera with a phone's lens sees it. The world is
// in metres: x from the shooter towards the rim, and y up.
struct Court {
  static constexpr double kReleaseAt = 1.013;
  static constexpr double kRimAway = 4;
  static constexpr double kRimHeight = 3.05;
  static constexpr double kReleaseHeight = 2.3;
  static constexpr double kCycle = 4;

  double slope() const { return std::tan(degrees * std::numbers::pi / 180); }
  double pace(double reach = kRimAway) const {
    return reach / std::sqrt(2 * (reach * slope() - kRimHeight + kReleaseHeight) / kGravity);
  }

  std::optional<cv::Point2d> ball_at(double since, Ending ending) const {
    const auto falling = [](cv::Point2d from, cv::Point2d velocity, double time) {
      return from + velocity * time - cv::Point2d(0, kGravity * time * time / 2);
    };
    const double reach = ending == Ending::kShort ? kRimAway - 0.8 : kRimAway;
    const cv::Point2d velocity(pace(reach), pace(reach) * slope());
    const double arrival = (ending == Ending::kRebound ? reach - 0.1 : reach) / velocity.x;
    if (ending == Ending::kCaught)  // From the rim's side, down into the hands.
      return since < 0 ? std::optional(falling({0, kReleaseHeight}, -velocity, since))
                       : std::nullopt;
    if (since < 0 || (ending == Ending::kHidden && since > arrival - 0.15)) return std::nullopt;
    if (since < arrival || ending == Ending::kShort)
      return falling({0, kReleaseHeight}, velocity, since);
    const cv::Point2d contact = falling({0, kReleaseHeight}, velocity, arrival);
    const double after = since - arrival;
    if (ending == Ending::kRebound) return falling(contact, {-2, 2.5}, after);
    constexpr double kInNet = 0.3;  // Seconds, in which it sinks 0.27 m.
    const cv::Point2d sunk =
        contact - cv::Point2d(0, 0.27 * std::sqrt(std::min(after / kInNet, 1.0)));
    return falling(sunk, {0, -0.4}, std::max(after - kInNet, 0.0));
  }

  double scale_at(double x) const { return 0.8 * width / (9 + x * std::sin(turn)); }

  cv::Point2f pixel_of(cv::Point2d place) const {
    const cv::Point2d seen(facing * (place.x - 2) * std::cos(turn), 2 - place.y);
    return cv::Point2d(width / 2.0, width / 4.0) + seen * scale_at(place.x);
  }

  Box rim() const {
    const cv::Point2f half(0.23 * scale_at(kRimAway), 0.05 * scale_at(kRimAway));
    return {pixel_of({kRimAway, kRimHeight}) - half, pixel_of({kRimAway, kRimHeight}) + half};
  }

  // The hand stays where the ball leaves its fingertips.
  Pose shooter() const {
    const cv::Point2d wrist =
        cv::Point2d(0, kReleaseHeight) - cv::Point2d(1, slope()) * (0.35 / std::hypot(1, slope()));
    Skeleton body;
    for (const Side side : kSides) {
      for (const auto& [part, height] : {std::pair(kEar, 1.7),
                                         {kShoulder, 1.5},
                                         {kHip, 0.95},
                                         {kKnee, 0.5},
                                         {kAnkle, 0.07},
                                         {kHeel, 0.0}})
        body.at(side, part) = Point(pixel_of({-0.3, height}));
    }
    body.at(kLeftSide, kWrist) = Point(pixel_of(wrist));
    return Pose::of(body);
  }

  Footage film(const std::vector<Ending>& endings, std::uint64_t seed = 1) const {
    cv::RNG random(seed);
    Footage footage;
    footage.scene.size = {width, width / 2};
    for (Index frame = 0; frame < endings.size() * kCycle * frames_a_second; ++frame) {
      const double life = 1.0 * frame / frames_a_second;
      const double time = life / speed;
      footage.add(0,
                  {.frame = frame,
                   .shown = {time, time + 1 / (frames_a_second * speed)},
                   .pose = shooter()},
                  1);
      SceneFrame& seen = footage.scene.frames.emplace_back(time);
      if (shows_rim) seen.rims.push_back({(rim().tl() + rim().br()) / 2, rim().width / 2, 0.7F});
      std::vector<Disc>& discs = seen.balls;
      const auto ball =
          ball_at(std::fmod(life, kCycle) - kReleaseAt, endings[static_cast<int>(life / kCycle)]);
      if (ball && ball->y > 0.2 && ball->y < ceiling) {
        const float radius = kBallRadius * scale_at(ball->x);
        const cv::Point2f noise(random.gaussian(0.03), random.gaussian(0.03));
        discs.push_back({pixel_of(*ball) + noise * radius, radius, 0.8F});
      }
      // Leaves, birds and passers-by.
      discs.push_back({cv::Point2f(random.uniform(0, width), random.uniform(0, width / 2)),
                       random.uniform(0.003F, 0.02F) * width, random.uniform(0.1F, 0.4F)});
    }
    footage.finish([](const BodyTrack& /*person*/) { return Footage::Role::kWanted; });
    return footage;
  }

  double degrees = 52;
  int frames_a_second = 30;  // Of life.
  double speed = 1;
  int width = 960;
  int facing = 1;
  double turn = 0;  // Of the throw, away from the camera.
  bool shows_rim = true;
  double ceiling = INFINITY;  // Over which the ball is not seen.
};

std::vector<std::optional<ShotOutcome>> outcomes_in(const Play& found) {
  std::vector<std::optional<ShotOutcome>> outcomes(found.shots.size());
  std::ranges::transform(found.shots, outcomes.begin(), &Shot::outcome);
  return outcomes;
}

constexpr ShotOutcome kMade = ShotOutcome::kMade;
constexpr ShotOutcome kMissed = ShotOutcome::kMissed;

TEST(Shots, AreFoundAndMeasuredAtAnySizeRateSpeedAndSide) {
  cv::RNG random(7);
  for (int round = 0; round < 16; ++round) {
    const Court court{.degrees = random.uniform(47.0, 58.0),
                      .frames_a_second = std::array{15, 24, 30, 120}[round % 4],
                      .speed = std::array{0.25, 1.0, 2.0}[round % 3],
                      .width = random.uniform(600, 2000),
                      .facing = round % 5 < 2 ? -1 : 1,
                      .turn = random.uniform(-0.5, 0.5)};
    SCOPED_TRACE(round);

    const Footage footage = court.film({Ending::kNet, Ending::kRebound, Ending::kNet}, round + 1);
    const Play found(footage);

    ASSERT_THAT(outcomes_in(found), testing::ElementsAre(kMade, kMissed, kMade));
    EXPECT_NEAR(found.speed / court.speed, 1, 0.03);
    const Shot& shot = found.shots[0];
    const double up = court.pace() * court.slope();
    const double down = kGravity * Court::kRimAway / court.pace() - up;
    EXPECT_EQ(shot.hand, kLeftSide);
    EXPECT_NEAR(shot.release, Court::kReleaseAt * court.frames_a_second - 0.5, 1.5);
    EXPECT_NEAR(shot.release_angle, court.degrees, 2);
    EXPECT_NEAR(shot.release_height, Court::kReleaseHeight, 0.15);
    EXPECT_NEAR(shot.arc_height, up * up / (2 * kGravity), 0.15);
    EXPECT_NEAR(shot.entry_angle, std::atan2(down, court.pace()) * 180 / std::numbers::pi, 3);
    const Box rim = court.rim();
    EXPECT_LT(cv::norm(shot.hoop->centre - (rim.tl() + rim.br()) / 2), rim.width / 3);
  }
}

TEST(Shots, AnAirBallIsMissedAHiddenOneUnknownAndACatchNone) {
  const Court court{.shows_rim = false};
  const Footage footage = court.film({Ending::kShort, Ending::kCaught, Ending::kHidden});

  EXPECT_THAT(outcomes_in(Play(footage, {.hoop = GivenHoop{court.rim()}})),
              testing::ElementsAre(kMissed, std::nullopt));
}

TEST(Shots, ABallThatFliesAwayFromTheHoopIsNone) {
  const Footage footage = Court{.facing = -1}.film({Ending::kShort});

  EXPECT_THAT(Play(footage, {.hoop = GivenHoop{Box(900, 100, 40, 10)}}).shots, testing::IsEmpty());
}

TEST(Shots, WithNoRimInSightThereIsNoOutcome) {
  const Footage footage = Court{.shows_rim = false}.film({Ending::kNet, Ending::kRebound});

  EXPECT_THAT(outcomes_in(Play(footage)), testing::ElementsAre(std::nullopt, std::nullopt));
}

TEST(Shots, OneThatLeavesThePictureIsJudgedWhenItComesBack) {
  const Court court{.degrees = 58, .ceiling = 3.5};
  Footage footage = court.film({Ending::kNet});
  for (SceneFrame& frame : footage.scene.frames)
    frame.viewpoint.to_frame(1, 2) = -court.pixel_of({0, court.ceiling}).y;
  Footage lowered;
  lowered.scene = footage.scene;
  for (Moment moment : footage.clip(footage.people()[0], {0, INFINITY})) {
    Skeleton body = moment.pose.seen;
    for (Point& point : body.points) point.y -= court.pixel_of({0, court.ceiling}).y;
    moment.pose = Pose::of(body);
    lowered.add(0, moment, 1);
  }
  lowered.finish([](const BodyTrack& /*person*/) { return Footage::Role::kWanted; });

  const Play play(lowered);

  ASSERT_THAT(outcomes_in(play), testing::ElementsAre(kMade));
  EXPECT_NEAR(play.shots[0].release_angle, 58, 2);
}

TEST(Shots, AGivenSpeedIsUsedAndTheTrueOneStillSeen) {
  const Footage footage = Court{.speed = 0.25}.film({Ending::kNet});

  const Play found(footage, {.speed = 1});

  EXPECT_EQ(found.shots.at(0).speed, 1);
  EXPECT_NEAR(found.seen_speed, 0.25, 0.01);
}

TEST(Shots, OneFlightThatIsALittleFastCorrectsNoSpeed) {
  const Footage one = Court{.speed = 1.4}.film({Ending::kHidden});
  const Footage three = Court{.speed = 1.4}.film(std::vector(3, Ending::kHidden));

  EXPECT_EQ(Play(one).speed, 1);
  EXPECT_NEAR(Play(three).speed, 1.4, 0.05);
}

}  // namespace
}  // namespace facespan
