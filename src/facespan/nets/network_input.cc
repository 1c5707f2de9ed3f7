#include "facespan/nets/network_input.h"

namespace facespan {

InputTensor input_tensor(const Image& image, const InputFormat& format, bool channels_last) {
  std::vector<Image> channels;
  cv::split(format.colour == Colour::kMono ? to_gray(image) : to_rgb(image), channels);
  if (format.colour == Colour::kBgr) std::ranges::reverse(channels);
  const Index depth = std::ssize(channels);
  Matrix planes(depth, image.size().area());
  for (Index i = 0; i < depth; ++i) {
    channels[i].convertTo(cv::Mat(image.size(), CV_32F, planes.row(i).data()), CV_32F,
                          1 / format.divisor[i], -format.mean[i] / format.divisor[i]);
  }
  if (channels_last) return {{1, image.rows, image.cols, depth}, planes.transpose()};
  return {{1, depth, image.rows, image.cols}, std::move(planes)};
}

}  // namespace facespan
