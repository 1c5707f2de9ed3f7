#pragma once

// For this module's sources: the inner loops of RowNet.

#include <cstddef>
#include <vector>

namespace facespan {

// Channels are padded to a multiple of this, so that a pixel is whole vectors of any width.
constexpr int kChannelBlock = 16;

// A kernel may write so many pixels past a row's end, and read as many as they need.
constexpr int kRowSlack = 8;

enum class RowOperation { kPicture, kDense, kDepthwise, kPool, kUpsample, kSum };

// One row of one layer. A pixel's channels lie side by side. All but a dense layer's sources start
// at a multiple of 64 bytes.
struct RowJob {
  RowOperation operation;
  float* result;
  int width;
  int depth;

  // The rows that it is made from. Those of a convolution start at their padding.
  const float* sources[3];
  int source_depth;
  const unsigned char* pixels;  // Instead, for a row of the picture.

  // Of a convolution: `depth` biases, and as many weights for each value of its window.
  const float* weights;
  int side;
  int stride;
  float least;  // 0 for a ReLU, or else minus infinity.
};

using RowKernel = void (*)(const RowJob&);

// Those that this processor can run, the quickest first.
std::vector<RowKernel> row_kernels();

}  // namespace facespan
