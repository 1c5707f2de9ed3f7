#include "facespan/body/motion.h"

#include <opencv2/imgproc.hpp>

#include "facespan/core/testing.h"

namespace facespan {
namespace {

Image texture(cv::Size size, int seed) {
  Image noise(size / 8, CV_8UC3);
  cv::RNG(seed).fill(noise, cv::RNG::UNIFORM, 30, 255);
  return resized(noise, size);
}

// A patterned block before a patterned wall, in a region of 200 pixels, filmed ten times a second.
std::vector<float> motion_of(cv::Point camera_moves, cv::Point body_moves) {
  const Image wall = texture({400, 400}, 1);
  const Image body = texture({64, 144}, 2);
  const cv::Rect place(118, 78, 64, 144);
  const Frame before{wall(cv::Rect(50, 50, 300, 300) - camera_moves).clone(), 0, {0, 0.1}};
  const Frame now{wall({50, 50, 300, 300}).clone(), 1, {0.1, 0.2}};
  body.copyTo(before.image(place - body_moves + camera_moves));
  body.copyTo(now.image(place));
  return body_motion(
      before, now,
      {.region = Square::upright({150, 150}, 200),
       .outline = {{place.tl(), {place.br().x, place.y}, place.br(), {place.x, place.br().y}}}});
}

TEST(Motion, IsTheBodysOwnWhateverTheCameraDoes) {
  for (const cv::Point camera : {cv::Point(0, 0), cv::Point(8, -4)}) {
    // Four pixels in a tenth of a second are 0.2 regions a second.
    const std::vector<float> rising = motion_of(camera, {0, -4});
    EXPECT_NEAR(rising[0], 0, 0.03);
    EXPECT_NEAR(rising[1], -0.2, 0.05);

    const std::vector<float> still = motion_of(camera, {0, 0});
    EXPECT_NEAR(std::hypot(still[0], still[1]), 0, 0.03);
  }
}

}  // namespace

}  // namespace facespan
