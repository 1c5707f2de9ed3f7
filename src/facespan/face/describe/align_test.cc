#include "facespan/face/describe/align.h"

#include <opencv2/imgproc.hpp>

#include "facespan/core/testing.h"

namespace facespan {
namespace {

RC_GTEST_PROP(Align, ALandmarkArrivesAtItsPlaceFromAnyTurnAndSize, ()) {
  const Landmarks places{{{20, 20}, {44, 20}, {32, 32}, {22, 46}, {42, 46}}};
  const double scale = *rc::gen::inRange(1, 7);
  const cv::Matx23d move = cv::getRotationMatrix2D_({32, 32}, *rc::gen::inRange(0, 360), scale) +
                           cv::Matx23d(0, 0, 250, 0, 0, 200);
  Landmarks landmarks;
  cv::transform(places, landmarks, move);
  Image photo = Image::zeros(500, 600, CV_8UC1);
  cv::circle(photo, landmarks[1] * 16, static_cast<int>(48 * scale), 255, cv::FILLED, cv::LINE_AA,
             4);

  const cv::Moments spot = cv::moments(aligned(photo, landmarks, places, {64, 64}));
  RC_ASSERT(std::hypot(spot.m10 / spot.m00 - 44, spot.m01 / spot.m00 - 20) < 0.3);
}

TEST(MainFace, IsLargeAndCentral) {
  const Face middle{{450, 450, 100, 100}};
  const Face larger_at_the_edge{{0, 400, 150, 150}};
  const Face speck_in_the_middle{{495, 495, 10, 10}};
  EXPECT_EQ(main_face(std::vector{larger_at_the_edge, middle}, {1000, 1000}), 1);
  EXPECT_EQ(main_face(std::vector{larger_at_the_edge, speck_in_the_middle}, {1000, 1000}), 0);
}

}  // namespace
}  // namespace facespan
