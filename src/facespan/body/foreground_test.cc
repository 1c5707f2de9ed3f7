#include "facespan/body/foreground.h"

#include <opencv2/imgproc.hpp>

#include "facespan/core/testing.h"

namespace facespan {
namespace {

Image scenery(std::uint64_t seed) {
  Image coarse(18, 32, CV_8UC3);
  cv::RNG(seed).fill(coarse, cv::RNG::UNIFORM, 60, 200);
  Image blocks;
  cv::resize(coarse, blocks, {640, 360}, 0, 0, cv::INTER_NEAREST);
  cv::GaussianBlur(blocks, blocks, {}, 1);
  return blocks;
}

TEST(Foreground, AFigureIsFoundThoughTheCameraShakes) {
  const Image court = scenery(1);
  Stabilizer stabilizer;
  stabilizer.next(court, 0);
  cv::RNG random(2);
  for (int round = 0; round < 4; ++round) {
    const Image drawn = court.clone();
    drawn(cv::Rect(450, 150, 40, 120)) = cv::Scalar::all(0);
    cv::Matx23d shake = cv::getRotationMatrix2D_({320, 180}, random.uniform(-0.5, 0.5), 1);
    shake(0, 2) += random.uniform(-5.0, 5.0);
    shake(1, 2) += random.uniform(-5.0, 5.0);
    Image filmed;
    cv::warpAffine(drawn, filmed, shake, court.size(), cv::INTER_LINEAR, cv::BORDER_REPLICATE);

    const std::vector<Box> figures =
        moving_figures({{filmed}, stabilizer.next(filmed, 0.1), Background{court, court}});

    EXPECT_NEAR(figures.at(0).height, 120, 8);
  }
}

TEST(Stabilizer, AnotherPlaceBeginsAViewButAMomentsCoverDoesNot) {
  Stabilizer stabilizer;
  stabilizer.next(scenery(1), 0);

  EXPECT_FALSE(stabilizer.next(scenery(2), 0.1).is_known);
  EXPECT_EQ(stabilizer.next(scenery(1), 0.2).view, 0);
  stabilizer.next(scenery(2), 0.3);
  EXPECT_EQ(stabilizer.next(scenery(2), 1).view, 1);
}

TEST(Stabilizer, FollowsAPanFarPastItsFirstPictureAndThroughAFlashUntilACut) {
  Image hall;
  cv::hconcat(std::vector{scenery(1), scenery(2), scenery(3)}, hall);
  Stabilizer stabilizer;
  int left = 0;
  for (int frame = 0; frame < 70; ++frame) {
    left += std::min(frame, 16);
    const Image picture = hall.colRange(left, left + 640) * (frame == 40 ? 9 : 1);

    const Viewpoint viewpoint = stabilizer.follow(picture);

    ASSERT_EQ(viewpoint.view, 0);
    ASSERT_LT(cv::norm(viewpoint.in_view({320, 180}) - cv::Point2f(left + 320, 180)), 3) << frame;
  }
  for (int frame = 0; frame < 8; ++frame) stabilizer.follow(hall.colRange(left, left + 640));
  stabilizer.follow(scenery(4));
  EXPECT_EQ(stabilizer.follow(scenery(4)).view, 1);
}

}  // namespace
}  // namespace facespan
