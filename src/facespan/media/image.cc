#include "facespan/media/image.h"

#include <opencv2/imgproc.hpp>

namespace facespan {

Image to_gray(const Image& image) {
  if (image.channels() == 1) return image;
  Image gray;
  cv::cvtColor(image, gray, cv::COLOR_RGB2GRAY);
  return gray;
}

Image to_rgb(const Image& image) {
  if (image.channels() == 3) return image;
  Image rgb;
  cv::cvtColor(image, rgb, cv::COLOR_GRAY2RGB);
  return rgb;
}

Image resized(const Image& image, cv::Size size) {
  if (size == image.size()) return image;
  Image result;
  const bool shrinks = size.area() < image.size().area();
  cv::resize(image, result, size, 0, 0, shrinks ? cv::INTER_AREA : cv::INTER_LINEAR);
  return result;
}

Image fitted_within(const Image& image, int side) {
  const double scale = static_cast<double>(side) / std::max(image.cols, image.rows);
  return resized(
      image, {std::max(cvRound(image.cols * scale), 1), std::max(cvRound(image.rows * scale), 1)});
}

Image quickly_fitted_within(Image image, int side) {
  for (int longest = 0; (longest = std::max(image.cols, image.rows)) != side;) {
    const double scale = std::max(side, longest / 2) / static_cast<double>(longest);
    const auto scaled = [&](int length) { return std::max(cvRound(length * scale), 1); };
    cv::resize(Image(image), image, {scaled(image.cols), scaled(image.rows)});
  }
  return image;
}

Image mirrored(const Image& image) {
  Image result;
  cv::flip(image, result, 1);
  return result;
}

float overlap(const Box& a, const Box& b) {
  const float shared = (a & b).area();
  return shared > 0 ? shared / (a.area() + b.area() - shared) : 0;
}

}  // namespace facespan
