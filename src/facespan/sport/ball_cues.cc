#include "facespan/sport/ball_cues.h"

#include <opencv2/imgproc.hpp>

namespace facespan {
namespace {

// The view is a little wider than the body's region, and a ball is about six of its pixels across.
constexpr float kWidening = 1.2F;
constexpr int kCuePixels = 64;
constexpr double kBallBlur = 1.7;
constexpr double kSurroundBlur = 5;

// The contrast at which a spot is as likely the ball as not, and the width of the doubt around it.
constexpr double kEvenContrast = 0.08;
constexpr double kDoubt = 0.016;

cv::Mat1f contrast_in(const Image& view) {
  const cv::Mat1f redness = redness_of(view);
  cv::Mat1f inside(view.size());
  view.forEach<cv::Vec3b>(
      [&](const cv::Vec3b& rgb, const int* at) { inside(at) = rgb == cv::Vec3b() ? 0 : 1; });
  const auto local_mean = [&](double blur) -> cv::Mat1f {
    cv::Mat1f sum;
    cv::Mat1f weight;
    cv::GaussianBlur(redness, sum, {}, blur);
    cv::GaussianBlur(inside, weight, {}, blur);
    return sum / (weight + 1e-3);
  };
  return (local_mean(kBallBlur) - local_mean(kSurroundBlur)).mul(inside);
}

}  // namespace

cv::Mat1f redness_of(const Image& picture) {
  cv::Mat1f redness(picture.size());
  picture.forEach<cv::Vec3b>([&](const cv::Vec3b& rgb, const int* at) {
    // Dark pixels are mostly noise.
    redness(at) = std::max(rgb[0] - rgb[1], 0) / (rgb[0] + rgb[1] + rgb[2] + 30.0F);
  });
  return redness;
}

std::vector<float> ball_cues(const Image& picture, const Pose& pose) {
  const Square view = Square::upright(pose.region.centre, kWidening * pose.region.side());
  double contrast = 0;
  cv::Point pixel;
  cv::minMaxLoc(contrast_in(view.crop(picture, kCuePixels)), nullptr, &contrast, nullptr, &pixel);

  // Distances are in sides of the view.
  const cv::Point2f spot = view.place_of(cv::Point2f(pixel.x + 0.5F, pixel.y + 0.5F) / kCuePixels);
  const cv::Point2d from_hips = (spot - view.centre) / view.side();
  const auto nearness = [&](Side side) {
    return std::exp(-8 * cv::norm(spot - flat(pose.estimated.at(side, kWrist))) / view.side());
  };
  const auto [farther, nearer] = std::minmax({nearness(kLeftSide), nearness(kRightSide)});
  const double is_low = from_hips.y > 0 ? 1 : 0;
  const double is_high = from_hips.y < -0.19 ? 1 : 0;  // From about the shoulders up.

  const double weight = 1 / (1 + std::exp((kEvenContrast - contrast) / kDoubt));
  std::vector cues{static_cast<float>(contrast)};
  for (const double cue :
       {1.0, std::abs(from_hips.x), from_hips.y, nearer, farther, is_low, is_high})
    cues.push_back(weight * cue);
  return cues;
}

}  // namespace facespan
