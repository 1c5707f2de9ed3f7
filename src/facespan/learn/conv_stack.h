#pragma once

#include <memory>
#include <vector>

#include "facespan/core/matrix.h"

namespace facespan {

// Samples whose values lie on a grid: row by row, with each cell's channels side by side.
struct Grid {
  int width = 0;
  int height = 0;
  int channels = 0;

  Index values() const { return Index{width} * height * channels; }
};

// The layers of a convolutional net, and where each has its numbers in two flat vectors.
struct ConvLayout {
  static constexpr float kVarianceFloor = 1e-5F;  // Batch normalisation adds it.

  // A 3 x 3 convolution, batch normalisation and ReLU.
  struct Layer {
    Grid input;
    int channels = 0;
    bool halves = false;   // Whether 2 x 2 max pooling follows.
    Index weights = 0;     // In the parameters; then come a gain and a shift for each channel.
    Index statistics = 0;  // In the statistics: each channel's mean, then each one's variance.

    Index weight_count() const { return Index{9} * input.channels * channels; }
  };

  // A block for each of `widths`, with that many channels, and pooling between the blocks. The
  // first block has one layer, as it works at the full size and is dear; the others have two.
  ConvLayout(Grid grid, const std::vector<int>& widths);

  int features() const { return layers.back().channels; }

  std::vector<Layer> layers;
  Index parameter_count = 0;
  Index statistic_count = 0;
};

struct ConvProgram;

// Runs those layers on oneDNN for a fixed number of samples, and averages the last over its grid.
// It keeps to the calling thread, and is for one thread at a time.
class ConvStack {
 public:
  enum class Use {
    kInference,
    kTraining,
    kFastTraining,  // In bfloat16 if the processor has Intel's AMX for it.
  };

  ConvStack(const ConvLayout& layout, Index samples, Use use);
  ConvStack(ConvStack&&) noexcept;
  ~ConvStack();

  // For inference the caller fills these in. In training, forward() leaves the samples' own here.
  Eigen::Ref<Vector> statistics();

  // samples x values -> samples x features.
  const Matrix& forward(VectorView parameters, MatrixView samples);

  // The gradient of the parameters, from that of the features of the last forward().
  const Vector& backward(MatrixView feature_gradient);

 private:
  std::unique_ptr<ConvProgram> program_;
};

}  // namespace facespan
