#pragma once

// For this module's sources.

#include "facespan/learn/conv_stack.h"

namespace facespan {

// A 3 x 3 convolution with a border of zeros, and its gradients, by Winograd's F(4 x 4, 3 x 3)
// (Lavin and Gray, 2016). A tile of 4 x 4 outputs takes 36 multiplications in place of 144.
// Samples follow each other, and the weights are rows x columns x inputs x outputs.
class WinogradConvolution {
 public:
  static bool suits(const ConvLayout::Layer& layer);

  WinogradConvolution(const ConvLayout::Layer& layer, Index samples);

  void forward(const float* input, const float* weights, float* output);

  // For the input and the weights of the last forward().
  void backward(const float* input, const float* output_slope, float* input_slope,
                float* weight_slope);

 private:
  // A matrix for each of a transformed tile's 36 cells.
  class Cells {
   public:
    Cells(Index rows, Index columns);

    Index step() const { return values_.cols(); }
    float* row(Index number) { return values_.data() + number * columns_; }
    Eigen::Map<Matrix> cell(int number, Index rows) {
      return {values_.row(number).data(), rows, columns_};
    }

   private:
    Matrix values_;
    Index columns_;
  };

  // The square of `kSide` pixels in `values` around a tile's middle. `outside` stands for those
  // that are not in the picture.
  template <int kSide, class Value>
  auto pixels_of(Index tile, Value* values, int channels, Value* outside) const;

  void transform_inputs(const float* input, Index first, Index count);

  Grid grid_;
  int channels_;  // Of the output.
  Index samples_;
  Index tiles_across_;
  Index tiles_down_;
  Index tiles_;
  Cells weights_;
  Cells weight_slopes_;
  Cells inputs_;   // Of the tiles in hand, or their slopes.
  Cells outputs_;  // The same.
  Vector zeros_;
  Vector discarded_;
};

}  // namespace facespan
