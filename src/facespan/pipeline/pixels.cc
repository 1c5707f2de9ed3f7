#include "facespan/pipeline/pixels.h"

#include <fmt/ranges.h>

#include "facespan/core/error.h"

namespace facespan {
namespace {

constexpr std::array<std::string_view, 4> kHalfNames{"right", "left", "top", "bottom"};

}  // namespace

std::string ImageShape::text() const {
  return fmt::format("{}x{} {}", width, height, channels == 1 ? "grey" : "colour");
}

Vector to_pixels(const Image& image) {
  Vector pixels(ImageShape::of(image).values());
  cv::Mat target(image.size(), CV_32FC(image.channels()), pixels.data());
  image.convertTo(target, CV_32F, 1.0 / 255);
  return pixels;
}

Image from_pixels(VectorView pixels, ImageShape shape) {
  Vector values = pixels;
  CV_Assert(values.size() == shape.values());
  Image image;
  cv::Mat(shape.height, shape.width, CV_32FC(shape.channels), values.data())
      .convertTo(image, CV_8U, 255);
  return image;
}

Half parse_half(std::string_view name) {
  const auto* const found = std::ranges::find(kHalfNames, name);
  if (found == kHalfNames.end()) {
    throw InputError("there is no half '{}'; choose from {}", name, fmt::join(kHalfNames, ", "));
  }
  return static_cast<Half>(found - kHalfNames.begin());
}

std::string name_of(Half half) { return std::string(kHalfNames[static_cast<int>(half)]); }

Halves halves_of(ImageShape shape, Half hidden) {
  const bool sideways = hidden == Half::kRight || hidden == Half::kLeft;
  const bool at_start = hidden == Half::kLeft || hidden == Half::kTop;
  const Index length = sideways ? shape.width : shape.height;
  if (length < 2) throw InputError("a {} image has no {} half", shape.text(), name_of(hidden));
  Halves halves;
  for (Index value = 0; value < shape.values(); ++value) {
    const Index pixel = value / shape.channels;
    const Index place = sideways ? pixel % shape.width : pixel / shape.width;
    const Index from_edge = at_start ? place : length - 1 - place;
    (from_edge < length / 2 ? halves.hidden : halves.visible).push_back(value);
  }
  return halves;
}

Matrix select_columns(MatrixView rows, const std::vector<Index>& columns) {
  return rows(Eigen::placeholders::all, columns);
}

}  // namespace facespan
