#include "facespan/sport/ball_handling.h"

#include <opencv2/imgproc.hpp>

#include "facespan/body/outputs.h"
#include "facespan/sport/ball_cues.h"

namespace facespan {
namespace {

// A ball is about nine of the view's pixels across.
constexpr int kHandlingPixels = 96;
constexpr int kRingRadius = 7;

// The cues, in order. Lengths are in sides of the body's region, from the hips.
enum HandlingCue { kSureness, kAside, kAbove, kInOneHand, kInBothHands, kHandlingCues };

// How much redder each spot is than all but one of the places around it, so that a line or a wall
// counts for nothing.
cv::Mat1f roundness_in(const Image& view) {
  cv::Mat1f red;
  cv::Mat1f padded;
  cv::GaussianBlur(redness_of(view), red, {}, 1.6);
  cv::copyMakeBorder(red, padded, kRingRadius, kRingRadius, kRingRadius, kRingRadius,
                     cv::BORDER_CONSTANT);
  cv::Mat most = cv::Mat1f::zeros(red.size());
  cv::Mat second = most.clone();
  for (const cv::Point offset :
       {cv::Point(7, 0), {5, 5}, {0, 7}, {-5, 5}, {-7, 0}, {-5, -5}, {0, -7}, {5, -5}}) {
    const cv::Mat beside = padded({offset + cv::Point(kRingRadius, kRingRadius), red.size()});
    second = cv::max(second, cv::min(most, beside));
    most = cv::max(most, beside);
  }
  return red - second;
}

// Faces and shoes are often round and red.
void doubt_around(cv::Point2f pixel, cv::Mat1f& roundness) {
  for (int y = 0; y < roundness.rows; ++y) {
    for (int x = 0; x < roundness.cols; ++x) {
      const cv::Point2f off = cv::Point2f(x, y) - pixel;
      if (off.dot(off) < 100) roundness(y, x) *= 1 - std::exp(-off.dot(off) / 18) / 2;
    }
  }
}

float cue_of(const Moment& moment, HandlingCue cue) { return moment.ball_cues[kBallCues + cue]; }

// Each is zero where there is no ball.
Eigen::Array<float, 8, 1> holds_in(const Moment& moment) {
  const float low = sigmoid(-cue_of(moment, kAbove) / 0.04F);
  const float high = sigmoid((cue_of(moment, kAbove) - 0.33F) / 0.04F);
  return cue_of(moment, kSureness) * Eigen::Array<float, 8, 1>{1,
                                                               cue_of(moment, kInOneHand),
                                                               cue_of(moment, kInBothHands),
                                                               low,
                                                               1 - low - high,
                                                               high,
                                                               1 - cue_of(moment, kInOneHand),
                                                               std::abs(cue_of(moment, kAside))};
}

// Sideways, down and up.
Eigen::Array3f ball_speeds_in(ClipView clip) {
  constexpr float kMostBallSpeed = 8;  // Any faster, and it is another spot.
  Eigen::Array3f sums = Eigen::Array3f::Zero();
  for (std::size_t i = 1; i < clip.size(); ++i) {
    const auto rate = [&](HandlingCue cue) {
      return (cue_of(clip[i], cue) - cue_of(clip[i - 1], cue)) /
             static_cast<float>(clip[i].time() - clip[i - 1].time());
    };
    if (!(std::hypot(rate(kAside), rate(kAbove)) < kMostBallSpeed)) continue;
    sums += cue_of(clip[i], kSureness) * cue_of(clip[i - 1], kSureness) *
            Eigen::Array3f(std::abs(rate(kAside)), -rate(kAbove), rate(kAbove)).max(0);
  }
  return (sums / std::max(clip.size() - 1.0F, 1.0F)).sqrt();
}

}  // namespace

std::vector<float> handling_cues(const Image& picture, const Pose& pose) {
  const Skeleton& body = pose.estimated;
  const float side = pose.region.side();
  const Square view = Square::upright(pose.region.centre, 1.3F * side);
  const auto in_view = [&](const Point& point) {
    return (flat(point) - view.place_of({0, 0})) * (kHandlingPixels / view.side());
  };
  cv::Mat1f roundness = roundness_in(view.crop(picture, kHandlingPixels));
  doubt_around(in_view(body.points[Skeleton::kNose]), roundness);
  for (const Side foot : kSides) {
    for (const Keypoint part : {kHeel, kToe}) doubt_around(in_view(body.at(foot, part)), roundness);
  }
  double most = 0;
  cv::Point pixel;
  cv::minMaxLoc(roundness, nullptr, &most, nullptr, &pixel);

  const cv::Point2f spot =
      view.place_of(cv::Point2f(pixel.x + 0.5F, pixel.y + 0.5F) / kHandlingPixels);
  const cv::Point2f from_hips = (spot - flat(body.middle(kHip))) / side;
  const auto in_hand = [&](Side hand) -> float {
    return std::exp(-std::pow(cv::norm(spot - flat(body.at(hand, kWrist))) / (0.15 * side), 2));
  };
  const auto [both, one] = std::minmax({in_hand(kLeftSide), in_hand(kRightSide)});
  return {sigmoid((most - 0.115) / 0.015), from_hips.x, -from_hips.y, one, both};
}

std::optional<Vector> handling_features(ClipView clip) {
  const auto has_cues = [](const Moment& moment) {
    return moment.ball_cues.size() == kBallCues + kHandlingCues;
  };
  if (!std::ranges::all_of(clip, has_cues)) return std::nullopt;
  Eigen::Array<float, 8, 1> early = Eigen::Array<float, 8, 1>::Zero();
  Eigen::Array<float, 8, 1> late = early;
  Eigen::Array3f greatest = Eigen::Array3f::Zero();
  for (std::size_t i = 0; i < clip.size(); ++i) {
    const float share = clip.size() > 1 ? i / (clip.size() - 1.0F) : 0.5F;
    const Eigen::Array<float, 8, 1> holds = holds_in(clip[i]);
    early += holds * (1 - share) * 2 / clip.size();
    late += holds * share * 2 / clip.size();
    greatest = greatest.max(holds.segment<3>(1));
  }
  Eigen::ArrayXf features(22);
  features << early, late, ball_speeds_in(clip), greatest;
  return Vector::Map(features.data(), features.size());
}

}  // namespace facespan
