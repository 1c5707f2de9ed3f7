#pragma once

#include <functional>
#include <span>
#include <vector>

#include "facespan/core/matrix.h"
#include "facespan/core/random.h"

namespace facespan {

// Some of a net's derivatives, by backpropagation and by central differences.
struct GradientCheck {
  static constexpr double kTolerance =
      1e-3;  // Rounding stays far below it, and a mistake far above.

  std::vector<double> analytic;
  std::vector<double> numerical;

  // The largest over the layers of |analytic - numerical| / (|analytic| + |numerical|). The norms
  // are over a layer, as a single derivative may be all rounding.
  double error = 0;

  bool passes() const { return error < kTolerance; }
};

// One layer in a flat vector of parameters: its weights, and then its biases.
struct ParameterBlock {
  Index start = 0;
  Index weights = 0;
  Index biases = 0;
};

// In double precision, since the difference of two costs in single would be mostly rounding.
using ReferenceCost = std::function<double(const Eigen::VectorXd& parameters)>;

// Compares `gradient` with the slopes of `cost` at `point`, for up to `probes` random weights and
// as many biases of each layer.
GradientCheck compare_gradients(const ReferenceCost& cost, VectorView point, VectorView gradient,
                                std::span<const ParameterBlock> layers, Index probes,
                                Random& random);

}  // namespace facespan
