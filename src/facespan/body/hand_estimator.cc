#include "facespan/body/hand_estimator.h"

#include <opencv2/imgproc.hpp>

#include "facespan/body/outputs.h"
#include "facespan/nets/catalogue.h"

namespace facespan {
namespace {

constexpr float kHandShare = 0.085F;  // A hand's length, of the side of its body's region.
constexpr float kLeastHandPixels = 40;
constexpr float kLeastHandConfidence = 0.8F;

// The network's points, and those of them that a Skeleton has.
constexpr Index kHandPoints = 21;
constexpr Index kPalmPoint = 0;
constexpr Index kMiddleBasePoint = 9;
constexpr auto kKept =
    std::to_array<std::pair<Keypoint, Index>>({{kPalm, kPalmPoint},
                                               {kForefingerBase, 5},
                                               {kForefingerTip, 8},
                                               {kMiddleFingerBase, kMiddleBasePoint},
                                               {kMiddleFingerTip, 12}});

struct Hand {
  std::vector<cv::Point2f> points;
  std::vector<Point> in_space;
  float confidence = 0;
};

Square pointing(cv::Point2f centre, cv::Point2f direction, float side) {
  const float length = std::hypot(direction.x, direction.y);
  return length > 0 ? Square{centre, direction * side / (2 * length)}
                    : Square::upright(centre, side);
}

Hand estimate(const Network& network, const Image& picture, const Square& region) {
  const int pixels = network.manifest().input.size.width;
  const std::vector<Vector> outputs = network.run_all(region.crop(picture, pixels));
  const Vector& points = output_of_size(network, outputs, 3 * kHandPoints);
  const Vector& space = output_of_size(network, outputs, 3 * kHandPoints, 1);
  Hand hand{.confidence = output_of_size(network, outputs, 1)(0)};
  for (Index i = 0; i < 3 * kHandPoints; i += 3) {
    hand.points.push_back(region.place_of(cv::Point2f(points(i), points(i + 1)) / pixels));
    hand.in_space.push_back(region.turned({space(i), space(i + 1), space(i + 2)}));
  }
  return hand;
}

// The body's keypoints place a hand only roughly, so the network looks again at what it found.
std::optional<Hand> find_hand(const Network& network, const Image& picture, const Pose& pose,
                              Side side) {
  const float length = kHandShare * pose.region.side();
  const cv::Point2f wrist = flat(pose.seen.at(side, kWrist));
  const Point knuckles =
      (pose.seen.at(side, kInnerKnuckle) + pose.seen.at(side, kOuterKnuckle)) / 2;
  if (length < kLeastHandPixels || !is_seen(knuckles + pose.seen.at(side, kWrist)))
    return std::nullopt;

  const Hand rough =
      estimate(network, picture, pointing(flat(knuckles), flat(knuckles) - wrist, 2.2F * length));
  if (rough.confidence < kLeastHandConfidence / 4) return std::nullopt;
  const Box box = cv::boundingRect(rough.points);
  Hand hand = estimate(
      network, picture,
      pointing((box.tl() + box.br()) / 2, rough.points[kMiddleBasePoint] - rough.points[kPalmPoint],
               2 * std::max(box.width, box.height)));

  // Where the hands touch, the network may have taken the other.
  const double miss = cv::norm(hand.points[kPalmPoint] - wrist);
  const double to_other =
      cv::norm(hand.points[kPalmPoint] - flat(pose.estimated.at(opposite(side), kWrist)));
  if (hand.confidence < kLeastHandConfidence || miss > length / 2 || miss > to_other)
    return std::nullopt;
  return hand;
}

}  // namespace

HandEstimator::HandEstimator() : network_(network_for(Job::kHandPose)) {}

void HandEstimator::add_fingers(const Image& picture, Pose& pose) const {
  for (const Side side : kSides) {
    const std::optional<Hand> hand = find_hand(network_, picture, pose, side);
    if (!hand) continue;
    const Point shift = pose.estimated_in_space.at(side, kWrist) - hand->in_space[kPalmPoint];
    for (const auto& [keypoint, i] : kKept) {
      const cv::Point2f point = hand->points[i];
      if (!Box({0, 0}, cv::Size2f(picture.size())).contains(point)) continue;
      pose.seen.at(side, keypoint) = {point.x, point.y, 0};
      pose.estimated_in_space.at(side, keypoint) = hand->in_space[i] + shift;
    }
  }
}

}  // namespace facespan
