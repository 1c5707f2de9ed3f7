#include "facespan/face/detect/levels.h"

#include <array>
#include <cmath>
#include <numeric>
#include <opencv2/imgproc.hpp>
#include <span>

namespace facespan {
namespace {

// The share of the pixels that are darker than each level, and then 1.
std::array<double, 257> shares_below(const Image& photo) {
  std::array<double, 257> shares{};
  const Image gray = to_gray(photo);
  for (int row = 0; row < gray.rows; ++row) {
    for (const uchar level : std::span(gray.ptr(row), gray.cols)) ++shares.at(level + 1);
  }
  std::partial_sum(shares.begin(), shares.end(), shares.begin());
  for (double& share : shares) share /= static_cast<double>(photo.total());
  return shares;
}

template <class Function>
Image with_curve(const Image& photo, Function brightness_of) {
  std::array<uchar, 256> curve{};
  for (int level = 0; level < 256; ++level)
    curve.at(level) = cv::saturate_cast<uchar>(255 * brightness_of(level));
  Image result;
  cv::LUT(photo, curve, result);
  return result;
}

}  // namespace

bool is_dark(const Image& photo) {
  constexpr int kDarkLevel = 40;
  return shares_below(photo)[kDarkLevel] > 0.5;
}

bool is_colourless(const Image& photo) {
  constexpr int kFaintTint = 20;
  Image sample;
  cv::resize(photo, sample, {64, 64}, 0, 0, cv::INTER_NEAREST);
  Image apart;
  cv::absdiff(to_rgb(sample), to_rgb(to_gray(sample)), apart);
  return cv::countNonZero(apart.reshape(1) > kFaintTint) < static_cast<int>(sample.total()) / 50;
}

Image skin_tinted(const Image& photo) {
  Image tinted;
  cv::transform(to_rgb(photo), tinted, cv::Matx33f::diag({1.25F, 0.93F, 0.75F}));
  return tinted;
}

Image descreened(const Image& photo) {
  Image shrunk;
  cv::resize(photo, shrunk, {cv::divUp(photo.cols, 3), cv::divUp(photo.rows, 3)}, 0, 0,
             cv::INTER_AREA);
  cv::GaussianBlur(shrunk, shrunk, {3, 3}, 0);
  return shrunk;
}

// A lamp or a window must not count as the white of a dark room.
Image brightened(const Image& photo) {
  constexpr int kLightestShadow = 64;
  const auto shares = shares_below(photo);
  int white = 2;
  while (shares.at(white) < 0.999 * shares[kLightestShadow]) ++white;
  return with_curve(photo, [&](int level) { return std::pow(1.0 * level / white, 0.6); });
}

// cv::equalizeHist takes one channel, and does not give its curve.
Image evenly_lit(const Image& photo) {
  const auto shares = shares_below(photo);
  return with_curve(photo,
                    [&](int level) { return (shares.at(level) + shares.at(level + 1)) / 2; });
}

}  // namespace facespan
