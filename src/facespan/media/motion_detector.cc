#include "facespan/media/motion_detector.h"

namespace facespan {

bool MotionDetector::sees_motion(const Image& sketch) {
  // A cell averages 16 pixels, which leaves a quarter of the sensor's noise. The smallest face that
  // can be named covers four cells of a 720p frame, and a digit of a camera's clock fewer.
  const cv::Size cells(64, 48);
  constexpr int kLeastChange = 10;  // In grey levels.
  constexpr int kLeastCells = 4;

  const Image coarse = resized(to_gray(sketch), cells);
  if (!reference_.empty()) {
    Image change;
    cv::absdiff(coarse, reference_, change);
    if (cv::countNonZero(change > kLeastChange) < kLeastCells) return false;
  }
  reference_ = coarse;
  return true;
}

}  // namespace facespan
