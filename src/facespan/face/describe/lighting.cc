#include "facespan/face/describe/lighting.h"

#include <opencv2/imgproc.hpp>

#include "facespan/core/error.h"
#include "facespan/core/matrix.h"

namespace facespan {

Image equalized(const Image& image) {
  Image result;
  cv::equalizeHist(to_gray(image), result);
  return result;
}

void IlluminationOptions::validate() const {
  const bool valid = gamma > 0 && inner > 0 && outer > inner;
  if (!valid) {
    throw InputError(
        "gamma and inner must be above 0, and outer above inner; they are {}, {} and {}", gamma,
        inner, outer);
  }
}

Image without_illumination(const Image& image, const IlluminationOptions& options) {
  options.validate();
  cv::Mat1f levels;
  to_gray(image).convertTo(levels, CV_32F, 1.0 / 255);
  cv::pow(levels + 1.0 / 255, options.gamma, levels);
  cv::Mat1f fine;
  cv::Mat1f coarse;
  cv::GaussianBlur(levels, fine, {}, options.inner);
  cv::GaussianBlur(levels, coarse, {}, options.outer);
  cv::Mat1f detail;
  cv::subtract(fine, coarse, detail);

  // The paper's constants. A low power makes the mean deaf to highlights and hard shadows.
  static constexpr float kPower = 0.1F;
  static constexpr float kCeiling = 10;
  Eigen::Map<Eigen::ArrayXf> values(detail[0], detail.size().area());
  const auto typical = [](const Eigen::ArrayXf& sizes) {
    // The floor keeps the rounding error of a flat image from being blown up into detail.
    return std::max(std::pow(sizes.pow(kPower).mean(), 1 / kPower), 1e-4F);
  };
  values /= typical(values.abs());
  values /= typical(values.abs().min(kCeiling));
  values = (values / kCeiling).tanh();
  Image result;
  detail.convertTo(result, CV_8U, 127, 128);
  return result;
}

}  // namespace facespan
