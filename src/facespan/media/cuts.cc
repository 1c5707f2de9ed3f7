#include "facespan/media/cuts.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

namespace facespan {
namespace {

// Coarse, so that movement and grain count for little, and less its mean, so that a flash does too.
Image outline_of(const Image& frame) {
  Image points;  // Averaging every pixel would take longer than decoding the frame.
  cv::resize(frame, points, {256, 192}, 0, 0, cv::INTER_NEAREST);
  Image outline;
  resized(points, {32, 24}).convertTo(outline, CV_32F);
  return outline - cv::mean(outline);
}

}  // namespace

bool CutFinder::cuts_to(const Image& frame) {
  // A cut changes the picture by more than the movement just before it did. In grey levels.
  constexpr double kLeastChange = 5;
  constexpr double kSureChange = 30;
  constexpr std::size_t kRecentFrames = 6;

  const auto least_after = [](double recent) {
    return std::min(3 * recent, recent + kSureChange / 2);
  };

  const Image outline = outline_of(frame);
  const Image previous = std::exchange(previous_, outline);
  if (previous.empty()) return false;
  const double change =
      cv::norm(outline, previous, cv::NORM_L1) / (outline.total() * outline.channels());
  const double least =
      recent_changes_.empty() ? kSureChange : least_after(std::ranges::max(recent_changes_));
  if (change > std::max(least, kLeastChange)) {
    recent_changes_.clear();
    return true;
  }
  recent_changes_.push_back(change);
  if (recent_changes_.size() > kRecentFrames) recent_changes_.pop_front();
  return false;
}

}  // namespace facespan
