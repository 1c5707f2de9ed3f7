#include "facespan/sport/court_detector.h"

#include <opencv2/imgproc.hpp>

#include "facespan/body/outputs.h"
#include "facespan/core/hash.h"
#include "facespan/core/installation.h"

namespace facespan {
namespace {

constexpr int kCellPixels = 8;
constexpr int kCoarsestCell = 32;  // The sides of the net's input are multiples of it.
constexpr float kLeastConfidence = 0.1F;
constexpr std::size_t kMostFound = 32;

Image change_between(const Image& picture, const Image& other) {
  constexpr double kGain = 3;
  Image difference;
  cv::absdiff(picture, other, difference);
  std::array<Image, 3> colours;
  cv::split(difference, colours.data());
  return cv::max(colours[0], cv::max(colours[1], colours[2])) * kGain;
}

// The picture, and under it what changed since `before`, until `after`, and in both.
Image stacked(const Image& before, const Image& picture, const Image& after) {
  const Image since = change_between(picture, before);
  const Image until = change_between(picture, after);
  Image changes;
  cv::merge(std::vector<Image>{since, until, cv::min(since, until)}, changes);
  const int rows = cv::alignSize(picture.rows, kCoarsestCell);
  Image both(2 * rows, cv::alignSize(picture.cols, kCoarsestCell), CV_8UC3);
  for (const auto& [part, top] : {std::pair(picture, 0), {changes, rows}}) {
    cv::copyMakeBorder(part, both.rowRange(top, top + rows), 0, rows - part.rows, 0,
                       both.cols - part.cols, cv::BORDER_REPLICATE | cv::BORDER_ISOLATED);
  }
  return both;
}

// `planes` has, one under the other, each cell's logit, offsets and log of the radius.
std::vector<Disc> discs_in(const cv::Mat1f& planes, const Image& picture) {
  const int rows = planes.rows / 4;
  const cv::Mat1f logits = planes.rowRange(0, rows).clone();
  cv::Mat1f greatest;
  cv::dilate(logits, greatest, Image());
  std::vector<cv::Point> peaks;
  cv::findNonZero(
      (logits >= greatest) & (logits > std::log(kLeastConfidence / (1 - kLeastConfidence))), peaks);
  std::ranges::stable_sort(peaks, std::greater(), [&](cv::Point peak) { return logits(peak); });

  std::vector<Disc> discs;
  for (const cv::Point peak : peaks) {
    const auto value = [&](int plane) { return planes(plane * rows + peak.y, peak.x); };
    Disc disc{cv::Point2f(peak.x + 0.5F + value(1), peak.y + 0.5F + value(2)) * kCellPixels,
              std::exp(value(3)) * kCellPixels, sigmoid(value(0))};
    const cv::Point2f half(0.55F * disc.radius, 0.55F * disc.radius);
    const cv::Rect middle =
        cv::Rect(Box(disc.centre - half, disc.centre + half)) & cv::Rect({}, picture.size());
    const auto covers = [&](const Disc& other) {
      return cv::norm(other.centre - disc.centre) < 1.2 * other.radius;
    };
    if (middle.empty() || std::ranges::any_of(discs, covers)) continue;
    disc.colour = cv::Vec3f(cv::Vec3d(cv::mean(picture(middle)).val));
    discs.push_back(disc);
    if (discs.size() == kMostFound) break;
  }
  return discs;
}

}  // namespace

CourtDetector::CourtDetector() : network_(manifest()) {}

Manifest CourtDetector::manifest() {
  const Path file = share_folder() / "court.onnx";
  return {.path = file,
          .name = file.stem(),
          .job = Job::kDescribeImages,
          .file = file.filename(),
          .sha256 = sha256_of_file(file),
          .input = {.mean = {96, 96, 96}, .divisor = {64, 64, 64}}};
}

Image CourtDetector::working_copy(const Image& frame) {
  constexpr int kLeastSide = 640;
  constexpr int kMostSide = 960;  // A ball across a court is still eight pixels wide.
  const int side = std::max(frame.cols, frame.rows);
  if (side > kMostSide) return quickly_fitted_within(frame, kMostSide);
  return side < kLeastSide ? fitted_within(frame, std::min(kLeastSide, 2 * side)) : frame;
}

CourtDetector::Found CourtDetector::find(const Image& before, const Image& picture,
                                         const Image& after) const {
  const Image input = stacked(before, picture, after);
  Vector output = network_.run(input);
  const int columns = input.cols / kCellPixels;
  const cv::Mat1f planes(static_cast<int>(output.size()) / columns, columns, output.data());
  return {discs_in(planes.rowRange(0, planes.rows / 2), picture),
          discs_in(planes.rowRange(planes.rows / 2, planes.rows), picture)};
}

}  // namespace facespan
