#include "facespan/media/perceptual_hash.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

namespace facespan {
namespace {

Image landscape(unsigned seed) {
  Image coarse(10, 14, CV_8U);
  cv::RNG(seed + 1ULL).fill(coarse, cv::RNG::UNIFORM, 0, 200);
  return resized(coarse, {420, 300});
}

std::optional<Placement> whole_placement(const Image& photo, const Image& other) {
  const PerceptualHash hash(PerceptualHash(Thumbnail::of(photo), 80).bytes(), photo.size());
  for (const Placement& placement : whole_placements(photo.size(), other.size())) {
    if (hash.agrees(Thumbnail::of(other), placement)) return placement;
  }
  return std::nullopt;
}

RC_GTEST_PROP(PerceptualHash, FollowsATurnAResizeAndABrightening, (unsigned seed)) {
  const Image photo = landscape(seed);
  const Image turned = resized(mirrored(photo.t()), {150, 210}) * 1.2;  // Clockwise, at half size.
  const std::optional<Placement> placement = whole_placement(photo, turned);
  RC_ASSERT(placement.has_value());
  RC_ASSERT(!placement->mirrors());
  RC_ASSERT(cv::norm((*placement)(cv::Point2f(100, 40)) - cv::Point2f(130, 50)) < 0.01);
  RC_ASSERT(whole_placement(photo, mirrored(photo))->mirrors());
  RC_ASSERT(!whole_placement(photo, landscape(seed + 1)).has_value());
}

TEST(PerceptualHash, FindsACropFromABoxThatHasMovedALittle) {
  const Image photo = landscape(1);
  const PerceptualHash hash(Thumbnail::of(photo), 80);
  const std::array boxes{Box(200, 100, 80, 80)};
  const std::array there{Box(83, 58, 83, 82)};
  const cv::Rect part(120, 40, 260, 220);
  const std::optional<Placement> placement =
      hash.find_crop(Thumbnail::of(photo(part)), boxes, there);
  ASSERT_TRUE(placement);
  EXPECT_GT(overlap((*placement)(boxes[0]), {80, 60, 80, 80}), 0.95);
  EXPECT_FALSE(hash.find_crop(Thumbnail::of(landscape(2)(part)), boxes, there));
}

TEST(PerceptualHash, AFaceSpansAtMostEightCells) {
  const std::string bytes = PerceptualHash(Thumbnail::of(landscape(1)), 280).bytes();
  EXPECT_EQ(bytes.size(), 2 + 12 * 8);  // Cells of 35 pixels.
  EXPECT_FALSE(PerceptualHash(bytes.substr(1), {420, 300}).agrees(Thumbnail::of(landscape(1)), {}));
}

}  // namespace
}  // namespace facespan
