#include "facespan/body/body_detector.h"

#include "facespan/body/outputs.h"
#include "facespan/nets/catalogue.h"

namespace facespan {
namespace {

constexpr float kLeastConfidence = 0.5F;
constexpr float kMostOverlap = 0.3F;

// The centres, from 0 to 1, that the network's rows of output are offsets from.
std::vector<cv::Point2f> make_anchors() {
  std::vector<cv::Point2f> anchors;
  for (const auto& [cells, each] : {std::pair(28, 2), {14, 2}, {7, 6}}) {
    for (int y = 0; y < cells; ++y) {
      for (int x = 0; x < cells; ++x) {
        anchors.insert(anchors.end(), each, cv::Point2f(x + 0.5F, y + 0.5F) / cells);
      }
    }
  }
  return anchors;
}

// Centres of windows along one side, which overlap by a third or more.
std::vector<float> centres_along(float length, float side) {
  if (length <= 1.15F * side) return {length / 2};
  const int steps = static_cast<int>(std::ceil(1.5F * (length - side) / side));
  std::vector<float> centres(steps + 1);
  for (int i = 0; i <= steps; ++i) centres[i] = side / 2 + i * (length - side) / steps;
  return centres;
}

}  // namespace

BodyDetector::BodyDetector() : network_(network_for(Job::kFindBodies)) {}

std::vector<BodyProposal> BodyDetector::find(const Image& picture, const Square& window) const {
  constexpr Index kValues = 12;  // A box around the head, then four points.
  static const std::vector<cv::Point2f> kAnchors = make_anchors();
  const int pixels = network_.manifest().input.size.width;
  const std::vector<Vector> outputs = network_.run_all(window.crop(picture, pixels));
  const Vector& scores = output_of_size(network_, outputs, std::ssize(kAnchors));
  const Vector& offsets = output_of_size(network_, outputs, kValues * scores.size());

  std::vector<BodyProposal> all;
  for (Index i = 0; i < scores.size(); ++i) {
    if (sigmoid(scores(i)) < kLeastConfidence) continue;
    const auto pair = [&](int n) {
      return cv::Point2f(offsets(kValues * i + 2 * n), offsets(kValues * i + 2 * n + 1)) / pixels;
    };
    const auto place = [&](cv::Point2f offset) { return window.place_of(kAnchors[i] + offset); };
    all.push_back({region_of_body(place(pair(2)), place(pair(3))),
                   {place(pair(0) - pair(1) / 2), place(pair(0) + pair(1) / 2)},
                   sigmoid(scores(i))});
  }
  std::ranges::stable_sort(all, std::greater(), &BodyProposal::confidence);

  std::vector<BodyProposal> proposals;
  for (const BodyProposal& proposal : all) {
    const auto is_same = [&](const BodyProposal& kept) {
      return overlap(kept.head, proposal.head) > kMostOverlap;
    };
    if (std::ranges::none_of(proposals, is_same)) proposals.push_back(proposal);
  }
  return proposals;
}

std::vector<Square> search_windows(cv::Size picture) {
  constexpr float kLeastSide = 300;  // Pixels. A smaller one would show the network nothing new.
  const cv::Size2f size = picture;
  const float longest = std::max(size.width, size.height);
  std::vector<Square> windows;
  for (const float side : {longest, longest / 2, longest / 4}) {
    if (side < kLeastSide && !windows.empty()) break;
    for (const float y : centres_along(size.height, side)) {
      for (const float x : centres_along(size.width, side)) {
        windows.push_back(Square::upright({x, y}, side));
      }
    }
  }
  return windows;
}

}  // namespace facespan
