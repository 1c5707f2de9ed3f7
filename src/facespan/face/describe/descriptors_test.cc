#include "facespan/face/describe/descriptors.h"

#include <numbers>

#include "facespan/core/testing.h"

namespace facespan {
namespace {

// Upright stripes, eight pixels from crest to crest.
Image stripes() {
  cv::Mat1b image(64, 64);
  for (int x = 0; x < image.cols; ++x)
    image.col(x) = 128 + 100 * std::cos(x * std::numbers::pi / 4);
  return image;
}

Image noise(int seed) {
  Image image(24, 32, CV_8UC1);
  cv::RNG(seed).fill(image, cv::RNG::UNIFORM, 0, 100);
  return image;
}

TEST(Descriptors, HogPutsUprightStripesInTheFirstDirection) {
  const Vector values = hog(stripes());
  ASSERT_EQ(values.size(), 7 * 7 * 4 * 9);
  EXPECT_NEAR(values(Eigen::seqN(0, 7 * 7 * 4, 9)).norm(), 1, 1e-3);
}

TEST(Descriptors, AFlatImageHasOnePatternInEachRegion) {
  const Vector values = lbp(Image(32, 32, CV_8UC1, cv::Scalar(7)), {.grid = 2});
  EXPECT_EQ((values.array() > 0).count(), 4);
  EXPECT_FLOAT_EQ(values.maxCoeff(), 0.5F);
}

TEST(Descriptors, GaborFindsTheDirectionOfStripes) {
  const GaborOptions options{.scales = 3, .orientations = 4, .grid = 1};
  Index upright = 0;
  Index lying = 0;
  gabor(stripes(), options).tail(4).maxCoeff(&upright);  // The third scale is eight pixels long.
  gabor(stripes().t(), options).tail(4).maxCoeff(&lying);
  EXPECT_EQ(upright, 0);
  EXPECT_EQ(lying, 2);
}

RC_GTEST_PROP(Descriptors, BrightnessAndContrastDoNotMatter, (int seed)) {
  const Image dim = noise(seed);
  const Image bright = dim * 2 + 30;
  RC_ASSERT(hog(dim).isApprox(hog(bright), 1e-3));
  RC_ASSERT(lbp(dim) == lbp(bright));
  RC_ASSERT(gabor(dim).isApprox(gabor(bright), 1e-3));
}

TEST(Descriptors, ACellLargerThanHalfTheImageIsRefused) {
  EXPECT_THAT([] { hog(noise(1), {.cell = 13}); }, FailsWith("from 2 to 12"));
}

}  // namespace
}  // namespace facespan
