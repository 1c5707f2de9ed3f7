#include "facespan/body/background.h"

#include <opencv2/imgproc.hpp>

namespace facespan {
namespace {

constexpr int kWorkingSide = 960;  // A ball across a court is still eight pixels wide.
constexpr Index kSamples = 15;
constexpr Index kLeastSamples = 5;
constexpr double kSampleSeconds = 0.4;
constexpr double kRenewalSeconds = 1;
constexpr double kLeastVideoSeconds = 1;  // In less, nobody moves off their place.

Image working_copy(const Image& picture) {
  return std::max(picture.cols, picture.rows) > kWorkingSide ? fitted_within(picture, kWorkingSide)
                                                             : picture;
}

// Where the frame does not reach, it shows `behind`.
Image laid_on(const Image& behind, const Image& picture, const cv::Matx23f& to_frame) {
  if (to_frame == cv::Matx23f::eye()) return picture;
  Image result = behind.clone();
  cv::warpAffine(picture, result, to_frame, picture.size(), cv::INTER_LINEAR | cv::WARP_INVERSE_MAP,
                 cv::BORDER_TRANSPARENT);
  return result;
}

// The middle third of each pixel's values. Strips are sorted whole, as they fit the cache.
Background middle_of(const std::vector<Image>& pictures) {
  constexpr int kStripRows = 8;
  Background middle{pictures[0].clone(), pictures[0].clone()};
  std::vector<Image> sorted(pictures.size());
  Image lesser;
  for (int y = 0; y < middle.least.rows; y += kStripRows) {
    const cv::Range rows(y, std::min(y + kStripRows, middle.least.rows));
    for (std::size_t i = 0; i < sorted.size(); ++i) {
      pictures[i].rowRange(rows).copyTo(sorted[i]);
      for (std::size_t j = i; j > 0; --j) {
        cv::min(sorted[j - 1], sorted[j], lesser);
        cv::max(sorted[j - 1], sorted[j], sorted[j]);
        std::swap(sorted[j - 1], lesser);
      }
    }
    sorted[sorted.size() / 3].copyTo(middle.least.rowRange(rows));
    sorted[sorted.size() - 1 - sorted.size() / 3].copyTo(middle.most.rowRange(rows));
  }
  return middle;
}

// What undoes a change of the camera's exposure.
double gain_for(const Image& picture, const Background& background) {
  constexpr int kStep = 16;
  const auto green = [](const Image& image, int y, int x) {
    return image.at<cv::Vec3b>(y, x)[1] + 1.0;
  };
  std::vector<double> gains;
  for (int y = 0; y < picture.rows; y += kStep) {
    for (int x = 0; x < picture.cols; x += kStep) {
      gains.push_back((green(background.least, y, x) + green(background.most, y, x)) / 2 /
                      green(picture, y, x));
    }
  }
  const auto median = gains.begin() + std::ssize(gains) / 2;
  std::ranges::nth_element(gains, median);
  return *median;
}

}  // namespace

Image Background::difference(const Image& picture) const {
  const double gain = gain_for(picture, *this);
  const Image exposed = std::abs(gain - 1) < 0.02 ? picture : Image(picture * gain);
  Image below;
  Image above;
  cv::subtract(least, exposed, below);
  cv::subtract(exposed, most, above);
  std::array<Image, 3> colours;
  cv::split(below | above, colours.data());
  return cv::max(colours[0], cv::max(colours[1], colours[2]));
}

Image BackedFrame::steadied() const {
  const Image picture = working_copy(frame.image);
  return laid_on(background->least, picture,
                 viewpoint.scaled(1.0F * picture.cols / frame.image.cols).to_frame);
}

BackgroundReader::BackgroundReader(const Path& video)
    : ahead_(video),
      sample_seconds_(ahead_.seconds() > 0 ? std::min(kSampleSeconds, ahead_.seconds() / kSamples)
                                           : kSampleSeconds) {}

BackedFrame BackgroundReader::backed(Frame frame) {
  if (sample_seconds_ < kLeastVideoSeconds / kSamples) return {std::move(frame)};
  const double now = frame.shown.start;
  read_until(now + kSamples * sample_seconds_);
  if (viewpoints_.empty()) return {std::move(frame)};
  const Viewpoint viewpoint = viewpoints_.front();
  viewpoints_.pop_front();
  if (viewpoint.view != view_ || now >= renew_at_) {
    std::erase_if(samples_, [&](const Sample& sample) {
      return sample.time < now - kSamples * sample_seconds_;
    });
    view_ = viewpoint.view;
    renew_at_ = now + kRenewalSeconds;
    background_ = background_at(now, view_);
  }
  return {std::move(frame), viewpoint, viewpoint.is_known ? background_ : std::nullopt};
}

void BackgroundReader::read_until(double time) {
  while (read_to_ <= time) {
    const std::optional<Frame> frame = ahead_.next();
    read_to_ = frame ? frame->shown.start : INFINITY;
    if (!frame) return;
    const Image picture = working_copy(frame->image);
    Viewpoint& viewpoint = viewpoints_.emplace_back(stabilizer_.next(picture, read_to_));
    if (viewpoint.is_known &&
        (samples_.empty() || read_to_ >= samples_.back().time + sample_seconds_)) {
      const bool follows = !samples_.empty() && samples_.back().view == viewpoint.view;
      samples_.push_back(
          {laid_on(follows ? samples_.back().picture : picture, picture, viewpoint.to_frame),
           read_to_, viewpoint.view});
    }
    viewpoint = viewpoint.scaled(1.0F * frame->image.cols / picture.cols);
  }
}

std::optional<Background> BackgroundReader::background_at(double time, int view) const {
  std::multimap<double, Image> by_distance;
  for (const Sample& sample : samples_) {
    if (sample.view == view) by_distance.emplace(std::abs(sample.time - time), sample.picture);
  }
  if (std::ssize(by_distance) < kLeastSamples) return std::nullopt;
  std::vector<Image> nearest;
  std::ranges::copy(by_distance | std::views::values | std::views::take(kSamples),
                    std::back_inserter(nearest));
  return middle_of(nearest);
}

}  // namespace facespan
