#include "facespan/body/pose_estimator.h"

#include <opencv2/imgproc.hpp>

#include "facespan/body/body_detector.h"
#include "facespan/body/outputs.h"
#include "facespan/nets/catalogue.h"

namespace facespan {
namespace {

// The network's points: 33 of the body, and then those that frame it.
constexpr Index kPoints = 39;
constexpr std::array<Index, 5> kHeadAndShoulders{0, 7, 8, 11, 12};
constexpr Index kFrameCentre = 33;
constexpr Index kFrameTop = 34;
constexpr Index kValues = 5;  // x, y, depth, and the log-odds of being unhidden and in the picture.
constexpr int kMaskSide = 256;
constexpr int kHeatSide = 64;

// The network's point for a position in a Skeleton, up to the toes. From the ears on, it too has
// left and right by turns, but with the mouth between ears and shoulders.
Index point_for(int position) {
  constexpr std::array kHead{0, 2, 5, 7, 8};
  return position < std::ssize(kHead) ? kHead[position] : position + 6;
}

struct Refined {
  cv::Point2f point;
  float heat = 0;  // The greatest near it.
};

// Moves a point to the centre of the heat around it, if that is strong, as MediaPipe does.
Refined refined(cv::Point2f point, const Vector& heat, Index channel) {
  constexpr int kReach = 3;
  if (!Box(0, 0, 1, 1).contains(point)) return {point};
  const cv::Point cell(static_cast<int>(point.x * kHeatSide),
                       static_cast<int>(point.y * kHeatSide));
  const cv::Rect near = cv::Rect(cell.x - kReach, cell.y - kReach, 2 * kReach + 1, 2 * kReach + 1) &
                        cv::Rect(0, 0, kHeatSide, kHeatSide);
  cv::Point2f sum;
  float total = 0;
  float strongest = 0;
  for (int y = near.y; y < near.br().y; ++y) {
    for (int x = near.x; x < near.br().x; ++x) {
      const float weight = sigmoid(heat((y * kHeatSide + x) * kPoints + channel));
      sum += weight * cv::Point2f(x, y);
      total += weight;
      strongest = std::max(strongest, weight);
    }
  }
  return {strongest < 0.5F ? point : sum / total / kHeatSide, strongest};
}

Outline outline_of(const Vector& log_odds, const Square& region, cv::Size picture) {
  constexpr double kLeastArea = 30;  // Of the mask's pixels; less is a speck.
  const Image mask =
      cv::Mat(std::vector(log_odds.begin(), log_odds.end()), true).reshape(1, kMaskSide) > 0;
  Outline borders;
  cv::findContours(mask, borders, cv::RETR_LIST, cv::CHAIN_APPROX_SIMPLE);
  Outline outline;
  for (const auto& border : borders) {
    if (cv::contourArea(border) < kLeastArea) continue;
    cv::approxPolyDP(border, outline.emplace_back(), 1, true);
    for (cv::Point& point : outline.back()) {
      const cv::Point place =
          region.place_of(cv::Point2f(point.x + 0.5F, point.y + 0.5F) / kMaskSide);
      point = {std::clamp(place.x, 0, picture.width - 1),
               std::clamp(place.y, 0, picture.height - 1)};
    }
  }
  return outline;
}

}  // namespace

PoseEstimator::PoseEstimator() : network_(network_for(Job::kPose)) {}

Pose PoseEstimator::estimate(const Image& picture, const Square& region) const {
  const int pixels = network_.manifest().input.size.width;
  const std::vector<Vector> outputs = network_.run_all(region.crop(picture, pixels));
  const auto output = [&](Index size) -> const Vector& {
    return output_of_size(network_, outputs, size);
  };
  const auto points = Matrix::Map(output(kPoints * kValues).data(), kPoints, kValues);
  const auto space = Matrix::Map(output(kPoints * 3).data(), kPoints, 3);
  const Vector& heat = output(kHeatSide * kHeatSide * kPoints);
  const auto in_square = [&](Index i) {
    return refined(cv::Point2f(points(i, 0), points(i, 1)) / pixels, heat, i);
  };
  const auto place = [&](Index i) { return region.place_of(in_square(i).point); };

  Pose pose{.confidence = output(1)(0),
            .region = region_of_body(place(kFrameCentre), place(kFrameTop)),
            .outline = outline_of(output(kMaskSide * kMaskSide), region, picture.size())};
  for (const Index i : kHeadAndShoulders)
    pose.sharpness += in_square(i).heat / kHeadAndShoulders.size();
  for (int position = 0; position <= Skeleton::position(kRightSide, kToe); ++position) {
    const Index i = point_for(position);
    const cv::Point2f point = place(i);
    pose.estimated.points[position] = {point.x, point.y, 0};
    pose.estimated_in_space.points[position] =
        region.turned({space(i, 0), space(i, 1), space(i, 2)});
    if (points(i, 3) > 0 && points(i, 4) > 0 &&
        Box({0, 0}, cv::Size2f(picture.size())).contains(point)) {
      pose.seen.points[position] = pose.estimated.points[position];
    }
  }
  return pose;
}

}  // namespace facespan
