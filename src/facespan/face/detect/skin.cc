#include "facespan/face/detect/skin.h"

#include <opencv2/imgproc.hpp>

namespace facespan {
namespace {

bool is_skin(const cv::Vec3b& color) {
  const int red = color[0];
  const int green = color[1];
  const int blue = color[2];
  if (std::abs(red - green) > 15) {
    return red > 95 && green > 40 && blue > 20 && red > green && red > blue;
  }
  return red > 220 && green > 210 && blue > 170 && red > blue && green > blue;
}

}  // namespace

Image skin_mask(const Image& photo) {
  const cv::Mat_<cv::Vec3b> colors = to_rgb(photo);
  cv::Mat_<uchar> mask(photo.size());
  std::transform(colors.begin(), colors.end(), mask.begin(),  // NOLINT(modernize-use-ranges)
                 [](const cv::Vec3b& color) { return is_skin(color) ? 255 : 0; });
  return mask;
}

Image filtered_skin_mask(const Image& mask) {
  const auto count = [](const Image& ones) {
    Image sums;
    cv::boxFilter(ones, sums, CV_16U, {21, 21}, {-1, -1}, false, cv::BORDER_CONSTANT);
    return sums;
  };
  return Image(count(mask / 255) * 10) > count(Image::ones(mask.size(), CV_8U));
}

}  // namespace facespan
