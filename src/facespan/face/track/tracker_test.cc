#include "facespan/face/track/tracker.h"

#include "facespan/core/testing.h"
#include "facespan/face/testing.h"
#include "facespan/face/track/rate_budget.h"

namespace facespan {
namespace {

// Each of the made-up people is a square whose green says who it is.
class FaceTracks : public testing::Test {
 protected:
  // Each person by the left edge of their face, for so many frames of a tenth of a second.
  void show(int frames, const std::map<int, int>& places, int pace = 0) {
    for (int step = 0; step < frames; ++step, ++frame_) {
      Image image(120, 480, CV_8UC3, cv::Scalar::all(0));
      std::vector<Track::Detection> detections;
      const TimeSpan shown{0.1 * frame_, 0.1 * (frame_ + 1)};
      for (const auto& [left, person] : places) {
        const cv::Rect box(left + pace * step, 30, 48, 48);
        cv::RNG random(person + 1);
        const std::array<Image, 3> planes{Image(box.size(), CV_8U, 255),
                                          Image(box.size(), CV_8U, kGreenStep * person),
                                          random_pattern(box.size(), 4, 255, random)};
        cv::merge(planes.data(), planes.size(), image(box));
        detections.push_back({frame_, shown, {box, 0.9F, cascade_landmarks(box)}});
      }
      tracker_.advance(image, shown, detections);
    }
  }

  // The first and the last frame of each track.
  std::set<std::pair<Index, Index>> spans() {
    tracker_.end_all();
    return spans_;
  }

 private:
  GreenEncoder encoder_;
  Index frame_ = 0;
  std::set<std::pair<Index, Index>> spans_;
  Tracker tracker_{Recognition(encoder_, *encoder_.own_calibration()), 1.0,
                   [this](const Track& track) {
                     spans_.emplace(track.detections.front().frame, track.detections.back().frame);
                   }};
};

using testing::ElementsAre;
using testing::Pair;

TEST_F(FaceTracks, AFaceThatMovesIsOneTrack) {
  show(30, {{20, 1}}, 8);
  EXPECT_THAT(spans(), ElementsAre(Pair(0, 29)));
}

TEST_F(FaceTracks, SomeoneElseInTheSamePlaceBeginsAnother) {
  show(17, {{20, 1}});
  show(10, {{20, 2}});
  EXPECT_THAT(spans(), ElementsAre(Pair(0, 16), Pair(17, 26)));
}

TEST_F(FaceTracks, AFaceThatComesBackSoonElsewhereContinues) {
  show(5, {{20, 1}});
  show(5, {});
  show(5, {{400, 1}});
  EXPECT_THAT(spans(), ElementsAre(Pair(0, 14)));
}

TEST_F(FaceTracks, OneThatStaysAwayPastThePatienceDoesNot) {
  show(5, {{20, 1}});
  show(15, {});
  show(5, {{20, 1}});
  EXPECT_THAT(spans(), ElementsAre(Pair(0, 4), Pair(20, 24)));
}

TEST(RateBudget, TheLooksAndTheEndShareTheWholeRateAndNoMore) {
  RateBudget budget;
  double spent = 0;
  for (int look = 0; look < 10'000; ++look) {
    ASSERT_NEAR(spent + budget.left(), 1, 1e-9);
    ASSERT_GT(budget.left(), 1.0 / 3);
    budget.spend_on_a_look();
    spent += budget.last_share();
  }
}

}  // namespace
}  // namespace facespan
