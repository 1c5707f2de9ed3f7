#include "facespan/body/stabilizer.h"

#include <opencv2/imgproc.hpp>

namespace facespan {
namespace {

constexpr int kLevels = 4;  // Each is half as wide as the one before, and the first as the picture.
constexpr int kCellsAcross = 24;
constexpr float kLeastGradient = 4;  // Grey levels a pixel.

// The shares of the edges that must be in place to know the viewpoint, and to keep the edges.
constexpr double kLeastMatched = 0.45;
constexpr double kWellMatched = 0.65;
constexpr double kMostShift = 0.12;      // Of the picture's longer side.
constexpr double kSecondsUnknown = 0.5;  // Someone may be walking past the lens.

float step_of(int level) { return static_cast<float>(2 << level); }

std::vector<cv::Mat1f> pyramid_of(const Image& picture) {
  Image level = to_gray(picture);
  std::vector<cv::Mat1f> pyramid(kLevels);
  for (cv::Mat1f& each : pyramid) {
    Image half;
    cv::pyrDown(level, half);
    half.convertTo(each, CV_32F);
    level = half;
  }
  return pyramid;
}

// NaN outside the picture.
float brightness_at(const cv::Mat1f& picture, cv::Point2f place) {
  if (!Box(0, 0, picture.cols - 1, picture.rows - 1).contains(place)) return NAN;
  const int x = static_cast<int>(place.x);
  const int y = static_cast<int>(place.y);
  const auto along = [&](const float* row) {
    return row[x] + (row[x + 1] - row[x]) * (place.x - x);
  };
  const float upper = along(picture[y]);
  return upper + (along(picture[y + 1]) - upper) * (place.y - y);
}

// How far the picture's corners move at most.
double shift_of(const Viewpoint& viewpoint, cv::Size2f size) {
  double most = 0;
  for (const cv::Point2f corner : {cv::Point2f(), cv::Point2f(size)})
    most = std::max(most, cv::norm(viewpoint.in_frame(corner) - corner));
  return most;
}

}  // namespace

Viewpoint Stabilizer::next(const Image& picture, double time) {
  const Pyramid pyramid = pyramid_of(picture);
  if (edges_.empty()) {
    take_edges(pyramid);
    known_at_ = time;
  }
  // On a bare wall the only edges are the people's.
  if (std::ssize(edges_[0]) < 3 * Index{kCellsAcross}) return viewpoint_;

  Viewpoint found = viewpoint_;
  const double matched = align(pyramid, found.to_frame);
  const double shift = shift_of(found, picture.size());
  if (matched >= kLeastMatched && shift < kMostShift * std::max(picture.cols, picture.rows)) {
    viewpoint_.to_frame = shift < 0.3 ? cv::Matx23f::eye() : found.to_frame;
    if (matched < kWellMatched) take_edges(pyramid);  // The light has changed.
  } else if (time - known_at_ < kSecondsUnknown) {
    return {viewpoint_.view, false, viewpoint_.to_frame};
  } else {
    viewpoint_ = {viewpoint_.view + 1};
    take_edges(pyramid);
  }
  known_at_ = time;
  return viewpoint_;
}

Viewpoint Stabilizer::follow(const Image& picture) {
  constexpr double kLeastFollowed = 0.3;  // A quick pan blurs the edges.
  constexpr double kNearlyAllMatched = 0.8;
  constexpr float kMostZoom = 8;
  const Pyramid pyramid = pyramid_of(picture);
  const bool is_cut = cuts_.cuts_to(picture);
  if (edges_.empty() || std::ssize(edges_[0]) < 3 * Index{kCellsAcross}) {
    take_edges(pyramid);
    return viewpoint_;
  }

  Viewpoint found{viewpoint_.view, true, viewpoint_.to_frame + step_};
  double matched = align(pyramid, found.to_frame);
  if (matched < kLeastMatched) {  // It may have stopped or turned back.
    cv::Matx23f unmoved = viewpoint_.to_frame;
    if (const double other = align(pyramid, unmoved); other > matched) {
      matched = other;
      found.to_frame = unmoved;
    }
  }
  const bool is_lost = matched < (is_cut ? kLeastMatched : kLeastFollowed);
  const bool follows_cut = std::exchange(was_cut_, is_cut);
  if (is_lost) found.to_frame = viewpoint_.to_frame + step_;
  step_ = (found.to_frame - viewpoint_.to_frame) * (is_lost ? 0.8F : 1.0F);
  viewpoint_ = found;
  was_lost_ = is_lost && !was_lost_;
  if (was_lost_) return viewpoint_;  // It may be only a flash, so the key frame stays.
  if ((is_lost && follows_cut) || std::abs(std::log(found.zoom())) > std::log(kMostZoom)) {
    viewpoint_ = {found.view + 1};
    step_ = {};
    matched = 0;
  }
  if (matched < kNearlyAllMatched) take_edges(pyramid);
  return viewpoint_;
}

double Stabilizer::align(const Pyramid& pyramid, cv::Matx23f& to_frame) const {
  for (int level = kLevels - 1; level > 0; --level) align(pyramid[level], level, to_frame);
  return align(pyramid[0], 0, to_frame);
}

// The strongest across and the strongest down in each cell of a grid, so that no one thing has
// most.
void Stabilizer::take_edges(const Pyramid& pyramid) {
  edges_.assign(kLevels, {});
  for (int level = 0; level < kLevels; ++level) {
    const cv::Mat1f& picture = pyramid[level];
    cv::Mat1f across;
    cv::Mat1f down;
    cv::Sobel(picture, across, CV_32F, 1, 0, 3, 1.0 / 8);
    cv::Sobel(picture, down, CV_32F, 0, 1, 3, 1.0 / 8);
    const int side = std::max(std::max(picture.cols, picture.rows) / kCellsAcross, 2);
    for (const cv::Mat1f& strength : {cv::Mat1f(cv::abs(across)), cv::Mat1f(cv::abs(down))}) {
      for (int y = 1; y + side < picture.rows; y += side) {
        for (int x = 1; x + side < picture.cols; x += side) {
          double most = 0;
          cv::Point at;
          cv::minMaxLoc(strength({x, y, side, side}), nullptr, &most, nullptr, &at);
          at += cv::Point(x, y);
          if (most < kLeastGradient) continue;
          edges_[level].push_back({viewpoint_.in_view(cv::Point2f(at) * step_of(level)),
                                   {across(at), down(at)},
                                   picture(at)});
        }
      }
    }
  }
}

// Gauss-Newton steps in the shift, the zoom, the turn and the brightness, with Cauchy's weights
// against whatever moves. Returns the share of the edges that end up in place.
double Stabilizer::align(const cv::Mat1f& picture, int level, cv::Matx23f& to_frame) const {
  constexpr int kMostSteps = 10;
  using Vec5 = cv::Vec<double, 5>;
  const float step = step_of(level);
  double brighter = 0;
  int matched = 0;
  for (int round = 0; round < kMostSteps; ++round) {
    auto products = cv::Matx<double, 5, 5>::eye();
    Vec5 sums;
    matched = 0;
    for (const auto& [place, gradient, brightness] : edges_[level]) {
      const cv::Point2f pixel = Viewpoint{.to_frame = to_frame}.in_frame(place) / step;
      const double miss = brightness + brighter - brightness_at(picture, pixel);
      if (std::isnan(miss)) continue;
      const double usual = 4 + cv::norm(gradient) / 2;
      const double weight = 1 / (usual * usual + miss * miss);
      const cv::Point2f arm = place / step;
      const Vec5 slopes(gradient.x, gradient.y, gradient.dot(arm), arm.cross(gradient), -1);
      products += slopes * (weight * slopes).t();
      sums += weight * miss * slopes;
      matched += std::abs(miss) < usual ? 1 : 0;
    }
    const Vec5 change = products.solve(sums, cv::DECOMP_CHOLESKY);
    to_frame += cv::Matx23f(change[2], -change[3], change[0] * step,  //
                            change[3], change[2], change[1] * step);
    brighter += change[4];
    if (std::hypot(change[0], change[1]) < 0.02 && std::abs(change[4]) < 0.5) break;
  }
  return matched / std::max<double>(edges_[level].size(), 1);
}

}  // namespace facespan
