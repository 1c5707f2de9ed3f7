#pragma once

// For this module's sources.

#include "facespan/core/plugin.h"
#include "facespan/learn/conv_stack.h"
#include "facespan/learn/linear_algebra.h"

namespace facespan {

// The two passes of a ConvStack, and what they read and write.
struct ConvProgram {
  ConvProgram(const ConvLayout& layout, Index count)
      : parameters(layout.parameter_count),
        gradient(layout.parameter_count),
        statistics(layout.statistic_count),
        samples(count, layout.layers.front().input.values()),
        features(count, layout.features()),
        feature_gradient(count, layout.features()) {}
  virtual ~ConvProgram() = default;

  virtual void run_forward() = 0;
  virtual void run_backward() = 0;

  Vector parameters;
  Vector gradient;
  Vector statistics;
  Matrix samples;
  Matrix features;
  Matrix feature_gradient;
};

struct OneDnnPlugin {
  static constexpr auto kName = "onednn";

  std::unique_ptr<ConvProgram> (*make_program)(const ConvLayout& layout, Index samples,
                                               ConvStack::Use use);

  // As multiply_small().
  void (*multiply)(MatrixView left, MatrixView right, Transposed transposed,
                   Eigen::Ref<Matrix>& result, float scale, float keep);
};

}  // namespace facespan
