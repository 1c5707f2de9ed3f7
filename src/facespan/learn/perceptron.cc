#include "facespan/learn/perceptron.h"

#include "facespan/learn/labels.h"
#include "facespan/learn/linear_algebra.h"
#include "facespan/learn/loops.h"
#include "facespan/learn/optimizers.h"

namespace facespan {
namespace {

// log(1 + e^x), without overflow.
double softplus(double x) { return std::max(x, 0.0) + std::log1p(std::exp(-std::abs(x))); }

void activate(Matrix& values, Activation activation) {
  if (activation == Activation::kRelu) {
    values = values.cwiseMax(0.0F);
  } else if (activation == Activation::kTanh) {
    values = values.array().tanh();
  } else {
    values = 0.5F + 0.5F * (0.5F * values.array()).tanh();
  }
}

// Multiplies `deltas` by the activation's slope, which its own value gives.
void pass_back(Matrix& deltas, const Matrix& values, Activation activation) {
  if (activation == Activation::kRelu) {
    deltas.array() *= values.array().sign();
  } else if (activation == Activation::kTanh) {
    deltas.array() *= 1 - values.array().square();
  } else {
    deltas.array() *= values.array() * (1 - values.array());
  }
}

// These return one row's loss, and replace its logits by the loss's gradient.
double softmax_loss(std::span<float> logits, int label) {
  const double top = std::ranges::max(logits);
  double sum = 0;
  for (const float logit : logits) sum += std::exp(logit - top);
  const double log_sum = top + std::log(sum);
  const double loss = log_sum - logits[label];
  for (int unit = 0; unit < std::ssize(logits); ++unit) {
    logits[unit] = static_cast<float>(std::exp(logits[unit] - log_sum) - (unit == label ? 1 : 0));
  }
  return loss;
}

double sigmoid_loss(std::span<float> logits, int label) {
  const int unit_on = logits.size() == 1 ? label - 1 : label;
  double loss = 0;
  for (int unit = 0; unit < std::ssize(logits); ++unit) {
    const double sign = unit == unit_on ? -1 : 1;
    loss += softplus(sign * logits[unit]);
    logits[unit] = static_cast<float>(sign / (1 + std::exp(-sign * logits[unit])));
  }
  return loss;
}

int best_class(std::span<const float> logits) {
  if (logits.size() == 1) return logits[0] > 0 ? 1 : 0;
  return static_cast<int>(std::ranges::max_element(logits) - logits.begin());
}

}  // namespace

LossSums& LossSums::operator+=(const LossSums& other) {
  loss += other.loss;
  errors += other.errors;
  weight += other.weight;
  return *this;
}

Index Perceptron::start_of(Index layer) const {
  Index start = 0;
  for (Index i = 0; i < layer; ++i) start += (Index{sizes[i]} + 1) * sizes[i + 1];
  return start;
}

Eigen::Map<const Matrix> Perceptron::weights(const Vector& parameters, Index layer) const {
  return {parameters.data() + start_of(layer), sizes[layer + 1], sizes[layer]};
}

Vector Perceptron::initial_parameters(Random& random) const {
  Vector parameters = Vector::Zero(parameter_count());
  if (layers() == 1) return parameters;
  for (Index layer = 0; layer < layers(); ++layer) {
    const float bound = std::sqrt(6.0F / static_cast<float>(sizes[layer] + sizes[layer + 1]));
    std::uniform_real_distribution<float> uniform(-bound, bound);
    for (float& weight : parameters.segment(start_of(layer), weights(parameters, layer).size())) {
      weight = uniform(random);
    }
  }
  return parameters;
}

std::vector<Matrix> Perceptron::forward(const Vector& parameters, Matrix signals) const {
  std::vector<Matrix> values(layers());
  values[0] = std::move(signals);
  for (Index layer = 0; layer < layers(); ++layer) {
    const Index units = sizes[layer + 1];
    if (layer > 0) values[layer] = row_products(values[layer - 1], weights(parameters, layer));
    values[layer].rowwise() += parameters.segment(start_of(layer + 1) - units, units);
    if (layer + 1 < layers()) activate(values[layer], activation);
  }
  return values;
}

Matrix Perceptron::probabilities(const Vector& parameters, MatrixView inputs) const {
  Matrix logits =
      std::move(forward(parameters, row_products(inputs, weights(parameters, 0))).back());
  if (logits.cols() == 1) return softmax(product(logits, Matrix{{0, 1}}));
  if (output == OutputLayer::kSigmoid) {
    for (float& logit : std::span(logits.data(), logits.size())) {
      logit = static_cast<float>(-softplus(-logit));
    }
  }
  return softmax(logits);
}

LossSums Perceptron::assess(const Vector& parameters, const MiniBatch& batch,
                            Vector* gradient) const {
  Matrix signals = row_products(batch.inputs, weights(parameters, 0));
  const LossSums sums = assess_signals(parameters, signals, batch.labels, batch.weights, gradient);
  if (gradient != nullptr) {
    Eigen::Map<Matrix>(gradient->data(), sizes[1], sizes[0]).noalias() +=
        signals.transpose() * batch.inputs;
  }
  return sums;
}

LossSums Perceptron::assess_signals(const Vector& parameters, Matrix& signals,
                                    std::span<const int> labels, VectorView row_weights,
                                    Vector* gradient) const {
  std::vector<Matrix> values = forward(parameters, std::move(signals));
  Matrix deltas = std::move(values.back());
  LossSums sums;
  for (Index row = 0; row < deltas.rows(); ++row) {
    const std::span logits(deltas.row(row).data(), deltas.cols());
    const int label = labels[row];
    const float weight = row_weights(row);
    sums.weight += weight;
    if (best_class(logits) != label) sums.errors += weight;
    sums.loss +=
        weight * (output == OutputLayer::kSoftmax ? softmax_loss : sigmoid_loss)(logits, label);
    for (float& delta : logits) delta = flush_tiny(weight * delta, 1e-5F);
  }
  if (gradient == nullptr) return sums;

  for (Index layer = layers() - 1; layer >= 0; --layer) {
    const Index units = sizes[layer + 1];
    auto bias_gradient = gradient->segment(start_of(layer + 1) - units, units);
    for (const auto row : deltas.rowwise()) bias_gradient += row;
    if (layer == 0) break;
    const Matrix& inputs = values[layer - 1];
    Eigen::Map<Matrix>(gradient->data() + start_of(layer), units, sizes[layer]).noalias() +=
        deltas.transpose() * inputs;
    deltas = product(deltas, weights(parameters, layer));
    pass_back(deltas, inputs, activation);
  }
  signals = std::move(deltas);
  return sums;
}

double Perceptron::penalize(const Vector& parameters, double lambda, Vector& gradient,
                            Index first_layer) const {
  double squares = 0;
  for (Index layer = first_layer; layer < layers(); ++layer) {
    Index start = start_of(layer);
    for (int unit = 0; unit < sizes[layer + 1]; ++unit, start += sizes[layer]) {
      squares += loops::penalize(sizes[layer], &gradient(start), parameters.data() + start,
                                 static_cast<float>(lambda));
    }
  }
  return lambda / 2 * squares;
}

}  // namespace facespan
