#include "facespan/learn/batch_descent.h"

#include <algorithm>

#include "facespan/core/parallel.h"
#include "facespan/core/serial_blas.h"
#include "facespan/learn/linear_algebra.h"
#include "facespan/learn/loops.h"

namespace facespan {

BatchDescent::BatchDescent(const NetCost& cost, bool by_adam, float learning_rate, double lambda)
    : cost_(cost),
      learning_rate_(learning_rate),
      lambda_(lambda),
      gradient_(cost.perceptron.parameter_count()) {
  if (by_adam) adam_.emplace(gradient_.size());

  constexpr Index kLeastWeights = 100'000;  // Fewer would not pay for waking a thread.
  constexpr Index kLeastWidth = 256;        // Nor would narrower slices for adding up their shares.
  const Index inputs = cost.perceptron.sizes[0];
  const Index units = cost.perceptron.sizes[1];
  const Index count =
      std::max<Index>(std::min(inputs * units / kLeastWeights, inputs / kLeastWidth), 1);
  for (Index i = 0; i < count; ++i) {
    const Index first = inputs * i / count;
    slices_.push_back(
        {.first = first, .gradient = Matrix(units, inputs * (i + 1) / count - first)});
  }
}

LossSums BatchDescent::step(Vector& parameters, std::span<const Index> rows) {
  const SerialBlas serial(slices_.size() > 1);  // Its threads would vie with those of the slices.
  const Perceptron& net = cost_.perceptron;
  const auto count = static_cast<float>(rows.size());
  const float rate = adam_ ? adam_->begin_step(learning_rate_) : learning_rate_;
  const Index first_weights = net.weights(parameters, 0).size();
  auto other_gradient = gradient_.tail(gradient_.size() - first_weights);
  other_gradient.setZero();

  LossSums sums;
  for (bool is_first = true; !rows.empty(); is_first = false) {
    const auto block = rows.first(std::min(NetCost::kBlock, std::ssize(rows)));
    rows = rows.subspan(block.size());
    Matrix signals = signals_of(parameters, block);
    const MiniBatch batch = cost_.labels_of(block);
    sums += net.assess_signals(parameters, signals, batch.labels, batch.weights, &gradient_);
    parallel_for(std::ssize(slices_), [&](Index i) {
      Slice& slice = slices_[i];
      multiply_small(signals, slice.inputs, Transposed::kLeft, slice.gradient, 1 / count,
                     is_first ? 0 : 1);
      if (rows.empty()) update(slice, parameters, rate);
    });
  }

  other_gradient /= count;
  sums.loss += count * net.penalize(parameters, lambda_, gradient_, 1);
  for (const Slice& slice : slices_) sums.loss += count * lambda_ / 2 * slice.squares;
  move(parameters, first_weights, other_gradient, rate);
  return sums;
}

Matrix BatchDescent::signals_of(const Vector& parameters, std::span<const Index> rows) {
  const auto weights = cost_.perceptron.weights(parameters, 0);
  parallel_for(std::ssize(slices_), [&](Index i) {
    Slice& slice = slices_[i];
    slice.inputs.resize(std::ssize(rows), slice.gradient.cols());
    slice.signals.resize(std::ssize(rows), weights.rows());
    cost_.gather(rows, slice.first, slice.inputs);
    multiply_small(slice.inputs, weights.middleCols(slice.first, slice.inputs.cols()),
                   Transposed::kRight, slice.signals);
  });
  Matrix sum = slices_[0].signals;
  for (std::size_t i = 1; i < slices_.size(); ++i) sum += slices_[i].signals;
  return sum;
}

void BatchDescent::update(Slice& slice, Vector& parameters, float rate) {
  slice.squares = 0;
  Index start = slice.first;
  for (auto gradient : slice.gradient.rowwise()) {
    slice.squares += loops::penalize(gradient.size(), gradient.data(), &parameters(start),
                                     static_cast<float>(lambda_));
    move(parameters, start, gradient, rate);
    start += cost_.perceptron.sizes[0];
  }
}

void BatchDescent::move(Vector& parameters, Index start, VectorView gradient, float rate) {
  if (adam_) {
    adam_->move(parameters, start, gradient, rate);
  } else {
    parameters.segment(start, gradient.size()) -= rate * gradient;
  }
}

}  // namespace facespan
