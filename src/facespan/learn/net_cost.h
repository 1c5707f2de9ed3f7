#pragma once

#include <span>

#include "facespan/learn/labels.h"
#include "facespan/learn/perceptron.h"

namespace facespan {

// The cost of a fully connected net on any of the training rows, taken about their mean.
struct NetCost {
  static constexpr Index kBlock = 256;  // Rows that pass through the net at once.

  MatrixView samples;
  const Labels& labels;
  const Vector& mean;
  const Perceptron& perceptron;
  Vector weights;

  // Writes the gradient of the summed loss, unless `gradient` is null.
  LossSums of(const Vector& parameters, std::span<const Index> rows, Vector* gradient) const;

  // Without its inputs.
  MiniBatch labels_of(std::span<const Index> rows) const;

  // Writes as many of the rows' inputs, from the column `first` on, as `inputs` is wide.
  void gather(std::span<const Index> rows, Index first, Eigen::Ref<Matrix> inputs) const;
};

}  // namespace facespan
