#include "facespan/sport/activity.h"

#include <numbers>

#include "facespan/core/testing.h"

namespace facespan {
namespace {

// A player from the side. The world is in metres, with y up.
struct Figure {
  double x = 0;
  cv::Point2d hands{0.1, 0.85};  // From the feet.
  double stride = 0.1;
};

struct Instant {
  std::vector<Figure> figures;
  std::optional<cv::Point2d> ball;
};

// As a camera that pans by so many pixels a frame shows it. Only the first figure may be asked for.
Footage filmed(double seconds, const std::function<Instant(double)>& script, float pan = 0,
               bool wants_all = true) {
  constexpr double kPixels = 80;
  Footage footage;
  footage.scene.size = {1280, 720};
  for (Index frame = 0; frame < 30 * seconds; ++frame) {
    const auto [figures, ball] = script(frame / 30.0);
    SceneFrame& seen = footage.scene.frames.emplace_back(frame / 30.0);
    seen.viewpoint.to_frame(0, 2) = -pan * frame;
    const auto place = [&](double x, double y) {
      return cv::Point2f(300 + kPixels * x, 600 - kPixels * y);
    };
    if (ball) seen.balls.push_back({place(ball->x, ball->y), kPixels * kBallRadius, 0.8F});
    for (int track = 0; const auto& [x, hands, stride] : figures) {
      Skeleton body;
      for (const Side side : kSides) {
        const double foot = side == kLeftSide ? stride / 2 : -stride / 2;
        for (const auto& [part, at] : {std::pair(kEar, cv::Point2d(0, 1.7)),
                                       {kShoulder, {0, 1.5}},
                                       {kHip, {0, 0.95}},
                                       {kKnee, {foot / 2, 0.5}},
                                       {kAnkle, {foot, 0.07}},
                                       {kWrist, hands}})
          body.at(side, part) = Point(seen.viewpoint.in_frame(place(x + at.x, at.y)));
      }
      footage.add(track++, {frame, {frame / 30.0, (frame + 1) / 30.0}, Pose::of(body)}, 1);
    }
  }
  footage.finish([&](const BodyTrack& person) {
    return wants_all || person.track == 0 ? Footage::Role::kWanted : Footage::Role::kOther;
  });
  return footage;
}

std::vector<std::string> stretches_of(const Play& play, int track) {
  std::vector<std::string> texts;
  for (const Stretch& stretch : Activity::of(play, play.player(track)).timeline)
    texts.push_back(stretch.text());
  return texts;
}

cv::Point2d thrown(cv::Point2d from, cv::Point2d velocity, double seconds) {
  return from + velocity * seconds - cv::Point2d(0, kGravity * seconds * seconds / 2);
}

TEST(Activity, EachBounceIsADribbleAtAnyRhythmPaceAndPan) {
  cv::RNG random(3);
  for (int round = 0; round < 12; ++round) {
    const double beat = random.uniform(0.45, 0.9);
    const int bounces = random.uniform(3, 7);
    const double pace = round % 2 == 0 ? random.uniform(0.0, 1.5) : random.uniform(3.0, 4.5);
    const Footage footage = filmed(
        beat * bounces,
        [&](double time) {
          const double height = 0.12 + 0.85 * std::abs(std::cos(std::numbers::pi * time / beat));
          return Instant{{{pace * time, {0.4, 1.05}}}, cv::Point2d(pace * time + 0.45, height)};
        },
        random.uniform(0.0F, 10.0F));
    SCOPED_TRACE(round);

    const Play play(footage);

    EXPECT_THAT(stretches_of(play, 1),
                testing::ElementsAre(pace > 2 ? "dribbling, running" : "dribbling"));
    EXPECT_EQ(Activity::of(play, play.player(1)).dribbles.size(), bounces);
    EXPECT_EQ(play.speed, 1);
  }
}

TEST(Activity, AChestPassOrALobIsAPassAndNoShotAlsoIfTheReceiverWasNotAskedFor) {
  for (const bool is_lob : {false, true}) {
    const double height = is_lob ? 2.1 : 1.3;
    const double flight = is_lob ? 1.1 : 0.6;
    const auto script = [&](double time) {
      const double flown = std::clamp(time - 1, 0.0, flight);
      return Instant{{{0, {0.3, height - 0.1}}, {5.8, {-0.3, height - 0.1}}},
                     thrown({0.4, height}, {5 / flight, kGravity * flight / 2}, flown)};
    };
    const Footage footage = filmed(3.2, script, 0, false);

    const Play play(footage);

    EXPECT_THAT(play.shots, testing::IsEmpty());
    EXPECT_THAT(stretches_of(play, 1), testing::ElementsAre("holding", "passing", "other"));
    EXPECT_THAT(stretches_of(play, 2), testing::ElementsAre("other", "holding"));
  }
}

TEST(Activity, ABallThatIsTossedUpAndCaughtIsNoShot) {
  const Footage footage = filmed(3, [](double time) {
    return Instant{{{0, {0.2, 2}}},
                   thrown({0.2, 2.1}, {0.1, kGravity * 0.55}, std::clamp(time - 1, 0.0, 1.1))};
  });

  EXPECT_THAT(Play(footage).shots, testing::IsEmpty());
}

// From a hold of two seconds. The shooter may walk into it.
Instant shooting(double time, double pace, std::vector<Figure> others) {
  const double x = pace * std::min(time - 2, 0.0);
  const double lift = std::clamp((time - 1.6) / 0.4, 0.0, 1.0);
  const cv::Point2d hands(0.25, time < 2.5 ? 1.1 + lift : 0.85);
  others.insert(others.begin(), {x, hands});
  if (time < 2) return {others, hands + cv::Point2d(x + 0.05, 0.15)};
  return {others,
          time < 3.1 ? std::optional(thrown({0.3, 2.25}, {4, 5.5}, time - 2)) : std::nullopt};
}

TEST(Activity, AShotIsAFreeThrowOnlyIfItIsSetAndUnguarded) {
  const Figure defender{1, {-0.45, 2.3}, 0.7};
  const Footage alone = filmed(4, [](double time) { return shooting(time, 0, {{6}}); });
  const Footage walking = filmed(4, [](double time) { return shooting(time, 1.2, {}); });
  const Footage guarded = filmed(4, [&](double time) { return shooting(time, 0, {defender}); });
  const Footage cut_short = filmed(2.5, [](double time) { return shooting(time + 1.5, 0, {}); });

  EXPECT_EQ(Play(alone).shots.at(0).is_free_throw, true);
  EXPECT_EQ(Play(walking).shots.at(0).is_free_throw, false);
  EXPECT_EQ(Play(guarded).shots.at(0).is_free_throw, false);
  EXPECT_EQ(Play(cut_short).shots.at(0).is_free_throw, std::nullopt);
}

TEST(Activity, AShotPastARaisedArmIsTheHoldersAndTheOtherDefends) {
  const Footage footage =
      filmed(4, [](double time) { return shooting(time, 0, {{1, {-0.45, 2.3}, 0.7}, {6}}); });

  const Play play(footage);

  ASSERT_EQ(play.shots.size(), 1);
  EXPECT_THAT(stretches_of(play, 1), testing::ElementsAre("holding", "shooting", "other"));
  EXPECT_THAT(stretches_of(play, 2), testing::ElementsAre("defending", "other"));
  EXPECT_THAT(stretches_of(play, 3), testing::ElementsAre("other"));
}

}  // namespace
}  // namespace facespan
