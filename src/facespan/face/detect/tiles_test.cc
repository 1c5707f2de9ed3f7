#include "facespan/face/detect/tiles.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

namespace facespan {
namespace {

RC_GTEST_PROP(Tiles, EachSmallBoxLiesWholeInOneOfThePartsAroundThem, ()) {
  const cv::Size image(*rc::gen::inRange(200, 5000), *rc::gen::inRange(200, 5000));
  std::vector<Box> boxes(*rc::gen::inRange(1, 30));
  for (Box& box : boxes) {
    const int side = *rc::gen::inRange(4, 100);
    box = cv::Rect(*rc::gen::inRange(0, image.width - side),
                   *rc::gen::inRange(0, image.height - side), side, side);
  }
  const std::vector<cv::Rect> parts = tiles_around(boxes, image);
  for (const Box& box : boxes) {
    RC_ASSERT(std::ranges::any_of(parts, [&](const cv::Rect& part) {
      return (Box(part) & box) == box && !is_cut(box, part, image) &&
             (part & cv::Rect({0, 0}, image)) == part;
    }));
  }
}

}  // namespace
}  // namespace facespan
