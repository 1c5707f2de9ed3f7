#include "facespan/body/body_tracker.h"

#include <opencv2/imgproc.hpp>

#include "facespan/core/testing.h"

namespace facespan {
namespace {

// A body is a bar of one pure colour on grey, and the networks' stand-ins look for those.
const std::array<cv::Scalar, 2> kShirts{{{255, 0, 0}, {0, 0, 255}}};

std::vector<Pose> bars_in(const Image& picture) {
  std::vector<Pose> poses;
  for (const cv::Scalar& shirt : kShirts) {
    Image mask;
    cv::inRange(picture, shirt, shirt, mask);
    const cv::Rect bar = cv::boundingRect(mask);
    if (bar.empty()) continue;
    const cv::Point2f middle = cv::Point2f(bar.tl() + bar.br()) / 2;
    Skeleton skeleton;
    skeleton.points.fill({middle.x, middle.y, 0});
    Pose& pose = poses.emplace_back(Pose::of(skeleton));
    pose.sharpness = 1;
    pose.region = Square::upright(middle, 120);
    pose.outline = {{bar.tl(), bar.tl() + cv::Point(bar.width, 0), bar.br(),
                     bar.br() - cv::Point(bar.width, 0)}};
  }
  return poses;
}

class Bodies : public testing::Test {
 protected:
  // The track of each bar, by its left edge. A negative one is out of sight.
  std::map<int, int> show(int red_at, int blue_at = -1, int ground = 100) {
    Image picture(240, 480, CV_8UC3, cv::Scalar::all(100));
    picture.rowRange(0, 60) = cv::Scalar::all(ground);
    if (red_at >= 0) picture(cv::Rect(red_at, 80, 20, 80)) = kShirts[0];
    if (blue_at >= 0) picture(cv::Rect(blue_at, 80, 20, 80)) = kShirts[1];
    const double time = 0.1 * frames_;
    std::map<int, int> tracks;
    for (const auto& [track, pose] : tracker_.next({picture, frames_++, {time, time + 0.1}}))
      tracks[pose.box().x] = track;
    return tracks;
  }

 private:
  static std::vector<BodyProposal> detect(const Image& picture, const Square& /*window*/) {
    std::vector<BodyProposal> proposals;
    for (const Pose& pose : bars_in(picture)) proposals.push_back({pose.region, pose.box(), 0.9F});
    return proposals;
  }

  static Pose estimate(const Image& picture, const Square& region) {
    const std::vector<Pose> poses = bars_in(picture);
    const auto distance = [&](const Pose& pose) {
      return cv::norm(pose.region.centre - region.centre);
    };
    const auto nearest = std::ranges::min_element(poses, {}, distance);
    return nearest != poses.end() && distance(*nearest) < 60 ? *nearest : Pose();
  }

  BodyTracker tracker_{detect, estimate};
  Index frames_ = 0;
};

using Tracks = std::map<int, int>;

TEST_F(Bodies, TwoWhoCrossKeepTheirTracks) {
  EXPECT_EQ(show(150, 290), (Tracks{{150, 0}, {290, 1}}));
  for (int step = 1; step < 14; ++step) show(150 + 10 * step, 290 - 10 * step);
  EXPECT_EQ(show(290, 150), (Tracks{{290, 0}, {150, 1}}));
}

TEST_F(Bodies, OneWhoIsBrieflyHiddenComesBackToTheirTrack) {
  show(150);
  for (int frame = 0; frame < 8; ++frame) EXPECT_EQ(show(-1), Tracks());
  EXPECT_EQ(show(170), (Tracks{{170, 0}}));
}

TEST_F(Bodies, SomeoneElseInThatPlaceGetsANewTrack) {
  show(150);
  EXPECT_EQ(show(-1, 150), (Tracks{{150, 1}}));
}

TEST_F(Bodies, ACutEndsEveryTrack) {
  show(150);
  show(150);
  EXPECT_EQ(show(150, -1, 230), (Tracks{{150, 1}}));
}

}  // namespace
}  // namespace facespan
