#include "facespan/face/detect/face_space.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

namespace facespan {
namespace {

RC_GTEST_PROP(FaceSpace, ScoresAreThoseOfEachWindowByItself, ()) {
  Image photo(9, 11, CV_8U);
  cv::RNG(*rc::gen::inRange(1, 9999)).fill(photo, cv::RNG::UNIFORM, 0, 256);
  const FaceSpace space{.window = {3, 2},
                        .mean = Vector{{0.1F, 0.5F, 0.9F, 0.3F, 0.2F, 0.6F}},
                        .axes = Matrix{{0.6F, 0, 0, 0.8F, 0, 0}, {0, 0.5F, -0.5F, 0, 0.5F, 0.5F}},
                        .variance = 1};
  const cv::Point corner(*rc::gen::inRange(0, 9), *rc::gen::inRange(0, 8));

  Vector window(6);
  for (int i = 0; i < 6; ++i)
    window(i) = photo.at<uchar>(corner + cv::Point(i % 3, i / 3)) / 255.0F;
  const Vector centred = window - space.mean;
  const Vector error = centred - centred * space.axes.transpose() * space.axes;
  const float variance = (window.array() - window.mean()).square().mean();
  const float expected = error.squaredNorm() / 6 * centred.norm() / variance;

  const cv::Mat scores = FaceSpaceDetector(space, {}).scores(photo);
  RC_ASSERT(scores.size() == cv::Size(9, 8));
  RC_ASSERT(std::abs(scores.at<float>(corner) - expected) < 1e-3 * (1 + expected));
}

}  // namespace
}  // namespace facespan
