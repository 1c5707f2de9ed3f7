#include "facespan/body/motion.h"

#include <opencv2/imgproc.hpp>

#include "facespan/media/opencv_plugin.h"

namespace facespan {
namespace {

constexpr int kPixels = 96;
// The rows at which the head, the chest, the hips and the legs begin and end.
constexpr std::array kBands{0, 28, 40, 54, kPixels};

// The median, so that other people who move nearby do not count.
cv::Scalar median_within(const cv::Mat2f& flow, const Image& mask) {
  std::vector<cv::Point> places;
  cv::findNonZero(mask, places);
  cv::Scalar median;
  if (places.empty()) return median;
  for (const int axis : {0, 1}) {
    const auto middle = places.begin() + std::ssize(places) / 2;
    std::ranges::nth_element(places, middle, {},
                             [&](cv::Point place) { return flow(place)[axis]; });
    median[axis] = flow(*middle)[axis];
  }
  return median;
}

// In pixels, against the background.
cv::Mat2f flow_in(const Square& view, const Image& before, const Image& now, const Image& body) {
  const Image picture = to_gray(view.crop(now, kPixels));
  // Backwards, so that it lies on the pixels of the mask.
  const cv::Mat2f backwards =
      plugin<OpenCvPlugin>().optical_flow(picture, to_gray(view.crop(before, kPixels)));

  // Past the picture's edge all is black, and stands still whatever the camera does.
  Image excluded;
  cv::dilate(body | (picture == 0), excluded, {}, {-1, -1}, 4);
  return median_within(backwards, ~excluded) - backwards;
}

void add_bands(const cv::Mat2f& flow, const Image& body, std::vector<float>& motion) {
  std::array<cv::Mat, 2> axes;
  cv::split(flow, axes.data());
  for (std::size_t band = 0; band + 1 < kBands.size(); ++band) {
    const cv::Range rows(kBands[band], kBands[band + 1]);
    for (const cv::Mat& part :
         std::array<cv::Mat, 3>{cv::abs(axes[0]), cv::max(axes[1], 0), cv::max(-axes[1], 0)}) {
      // The root keeps one fast limb from outweighing all else.
      motion.push_back(std::sqrt(cv::norm(part.rowRange(rows), cv::NORM_L1, body.rowRange(rows)) /
                                 cv::countNonZero(body)));
    }
  }
}

}  // namespace

std::vector<float> body_motion(const Frame& before, const Frame& now, const Pose& pose) {
  const double seconds = now.shown.start - before.shown.start;
  const Square view = Square::upright(pose.region.centre, pose.region.side());
  const Image body = pose.mask(view, kPixels);
  if (seconds <= 0 || !cv::hasNonZero(body)) return {};

  const cv::Mat2f flow = flow_in(view, before.image, now.image, body) / (kPixels * seconds);
  const cv::Scalar velocity = cv::mean(flow, body);
  std::vector motion{static_cast<float>(std::abs(velocity[0])), static_cast<float>(velocity[1])};
  add_bands(flow, body, motion);
  add_bands(flow - velocity, body, motion);
  return motion;
}

}  // namespace facespan
