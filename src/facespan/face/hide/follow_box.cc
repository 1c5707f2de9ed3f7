#include "facespan/face/hide/follow_box.h"

#include <deque>
#include <opencv2/imgproc.hpp>

#include "facespan/core/stop.h"

namespace facespan {
namespace {

constexpr double kFarthestBack = 10;  // In seconds, as is the next.
constexpr double kPatience = 0.5;
constexpr float kPatchSide = 32;
constexpr double kLeastLikeness = 0.6;

// Follows a patch through small grey frames, in either direction.
class PatchFollower {
 public:
  PatchFollower(const Frame& first, const cv::Rect& place)
      : place_(place), seen_(first.shown.start) {
    first.image(place).convertTo(patch_, CV_32F);
  }

  // False once it has been lost for a while. Until then it stays where it was last seen.
  bool advance(const Frame& frame) {
    const cv::Point reach(place_.width, place_.height);
    const cv::Rect around =
        cv::Rect(place_.tl() - reach, place_.br() + reach) & cv::Rect({0, 0}, frame.image.size());
    Image near;
    frame.image(around).convertTo(near, CV_32F);
    Image likeness;
    cv::matchTemplate(near, patch_, likeness, cv::TM_CCOEFF_NORMED);
    double best = 0;
    cv::Point corner;
    cv::minMaxLoc(likeness, nullptr, &best, nullptr, &corner);
    if (best < kLeastLikeness) return std::abs(frame.shown.start - seen_) <= kPatience;
    // Of places that fit as well, as on a plain wall, it takes the one that it has.
    if (likeness.at<float>(place_.tl() - around.tl()) >= best - 1e-3)
      corner = place_.tl() - around.tl();
    place_ = {around.tl() + corner, place_.size()};
    cv::accumulateWeighted(near({corner, place_.size()}), patch_, 0.1);  // A head turns.
    seen_ = frame.shown.start;
    return true;
  }

  cv::Point corner() const { return place_.tl(); }

 private:
  Image patch_;
  cv::Rect place_;
  double seen_;
};

}  // namespace

void follow_box(const Path& video, Mask& mask) {
  VideoReader reader(video);
  double scale = 1;
  const auto next = [&]() -> std::optional<Frame> {
    throw_if_stopped();
    std::optional<Frame> frame = reader.next();
    if (!frame) return std::nullopt;
    scale = std::min({1.0, kPatchSide / std::sqrt(1.0 * mask.box.area()),
                      1280.0 / std::max(frame->image.cols, frame->image.rows)});
    frame->image = resized(to_gray(frame->image),
                           {cvCeil(frame->image.cols * scale), cvCeil(frame->image.rows * scale)});
    return frame;
  };
  std::deque<Frame> earlier;
  while (earlier.empty() || earlier.back().shown.end <= *mask.time + 1e-3) {
    const std::optional<Frame> frame = next();
    if (!frame) break;
    earlier.push_back(*frame);
    if (earlier.front().shown.start < frame->shown.start - kFarthestBack) earlier.pop_front();
  }
  const Frame first = earlier.back();
  const cv::Rect place = cv::Rect(Box(mask.box.tl() * scale, mask.box.br() * scale)) &
                         cv::Rect({0, 0}, first.image.size());
  mask.span = first.shown;
  if (place.empty()) return;

  const auto follows = [&](PatchFollower& follower, const Frame& frame) {
    if (!follower.advance(frame)) return false;
    mask.course.push_back(
        {frame.shown.start, mask.box + cv::Point2f(follower.corner() - place.tl()) / scale});
    mask.span = {std::min(mask.span->start, frame.shown.start),
                 std::max(mask.span->end, frame.shown.end)};
    return true;
  };
  for (PatchFollower back(first, place); !earlier.empty() && follows(back, earlier.back());)
    earlier.pop_back();
  std::ranges::reverse(mask.course);
  PatchFollower forward(first, place);
  for (std::optional<Frame> frame = next(); frame && follows(forward, *frame);) frame = next();
}

}  // namespace facespan
