#pragma once

// Images as vectors, and back.

#include <string>
#include <string_view>
#include <vector>

#include "facespan/core/matrix.h"
#include "facespan/media/image.h"

namespace facespan {

struct ImageShape {
  int width = 0;
  int height = 0;
  int channels = 0;

  static ImageShape of(const Image& image) { return {image.cols, image.rows, image.channels()}; }

  Index values() const { return Index{width} * height * channels; }
  std::string text() const;  // "92x112 grey"
  bool operator==(const ImageShape&) const = default;
};

// In [0, 1], row by row, with each pixel's channels side by side.
Vector to_pixels(const Image& image);

// Values outside [0, 1] are clipped.
Image from_pixels(VectorView pixels, ImageShape shape);

enum class Half { kRight, kLeft, kTop, kBottom };

Half parse_half(std::string_view name);  // Throws InputError.
std::string name_of(Half half);

// Positions in a vector of pixels.
struct Halves {
  std::vector<Index> visible;
  std::vector<Index> hidden;
};

// The middle row or column of an odd size stays visible.
Halves halves_of(ImageShape shape, Half hidden);

Matrix select_columns(MatrixView rows, const std::vector<Index>& columns);

}  // namespace facespan
