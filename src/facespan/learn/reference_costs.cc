#include "facespan/learn/reference_costs.h"

namespace facespan {
namespace {

using Doubles = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

Doubles log_softmax(Doubles logits) {
  for (auto row : logits.rowwise()) {
    row.array() -= row.maxCoeff();
    row.array() -= std::log(row.array().exp().sum());
  }
  return logits;
}

Doubles activated(const Doubles& values, Activation activation) {
  if (activation == Activation::kRelu) return values.cwiseMax(0);
  if (activation == Activation::kTanh) return values.array().tanh();
  return 1 / (1 + (-values.array()).exp());
}

double cross_entropy(Doubles logits, int label, OutputLayer output) {
  if (output == OutputLayer::kSoftmax) return -log_softmax(logits)(label);
  // A lone unit is the second class's.
  if (const int unit = logits.size() == 1 ? label - 1 : label; unit >= 0) logits(unit) *= -1;
  return logits.array().exp().log1p().sum();
}

// Below, `cells` has a row for each cell of each sample, and a column for each channel.

Doubles convolved(const Doubles& cells, Grid grid, const double* weights, Index channels) {
  Doubles patches = Doubles::Zero(cells.rows(), Index{9} * grid.channels);
  for (Index cell = 0; cell < cells.rows(); ++cell) {
    for (Index tap = 0; tap < 9; ++tap) {
      const Index right = tap % 3 - 1;
      const Index down = tap / 3 - 1;
      const Index x = cell % grid.width + right;
      const Index y = cell / grid.width % grid.height + down;
      if (x < 0 || x >= grid.width || y < 0 || y >= grid.height) continue;
      patches.row(cell).segment(tap * grid.channels, grid.channels) =
          cells.row(cell + down * grid.width + right);
    }
  }
  return patches * Doubles::Map(weights, patches.cols(), channels);
}

// `gains` is followed by the shifts.
Doubles normalised(Doubles cells, const double* gains) {
  const auto per_channel = Doubles::Map(gains, 2, cells.cols());
  cells.rowwise() -= cells.colwise().mean().eval();
  const Eigen::RowVectorXd variances = cells.cwiseAbs2().colwise().mean();
  cells.array().rowwise() *=
      (per_channel.row(0).array() / (variances.array() + ConvLayout::kVarianceFloor).sqrt()).eval();
  return cells.rowwise() + per_channel.row(1);
}

Doubles max_pooled(const Doubles& cells, Grid grid) {
  const Index width = grid.width / 2;
  const Index height = grid.height / 2;
  const Index samples = cells.rows() / grid.width / grid.height;
  Doubles pooled(samples * height * width, cells.cols());
  for (Index cell = 0; cell < pooled.rows(); ++cell) {
    const Index line = cell / width / height * grid.height + 2 * (cell / width % height);
    const Index corner = line * grid.width + 2 * (cell % width);
    pooled.row(cell) = cells.middleRows(corner, 2)
                           .cwiseMax(cells.middleRows(corner + grid.width, 2))
                           .colwise()
                           .maxCoeff();
  }
  return pooled;
}

}  // namespace

ReferenceCost perceptron_reference_cost(const Perceptron& net, const MiniBatch& batch,
                                        double lambda) {
  return [=](const Eigen::VectorXd& parameters) {
    Doubles values = batch.inputs.cast<double>();
    const double* next = parameters.data();
    double cost = 0;
    for (Index layer = 0; layer < net.layers(); ++layer) {
      const auto weights = Doubles::Map(next, net.sizes[layer + 1], net.sizes[layer]);
      const auto biases = Eigen::RowVectorXd::Map(next + weights.size(), weights.rows());
      next += weights.size() + biases.size();
      cost += lambda / 2 * weights.squaredNorm();
      values = Doubles(values * weights.transpose()).rowwise() + biases;
      if (layer + 1 < net.layers()) values = activated(values, net.activation);
    }
    for (Index row = 0; row < values.rows(); ++row) {
      cost += batch.weights(row) * cross_entropy(values.row(row), batch.labels[row], net.output) /
              values.rows();
    }
    return cost;
  };
}

ReferenceCost conv_reference_cost(const ConvLayout& layout, const Matrix& samples,
                                  const Matrix& targets) {
  return [=](const Eigen::VectorXd& parameters) {
    const Index depth = layout.layers[0].input.channels;
    Doubles cells = Matrix::Map(samples.data(), samples.size() / depth, depth).cast<double>();
    for (const ConvLayout::Layer& layer : layout.layers) {
      const double* weights = &parameters(layer.weights);
      cells = normalised(convolved(cells, layer.input, weights, layer.channels),
                         weights + layer.weight_count())
                  .cwiseMax(0);
      if (layer.halves) cells = max_pooled(cells, layer.input);
    }
    const Index each = cells.rows() / samples.rows();
    Doubles features =
        Doubles::Ones(samples.rows(), cells.cols() + 1);  // The last is for the bias.
    for (Index i = 0; i < samples.rows(); ++i)
      features.row(i).head(cells.cols()) = cells.middleRows(i * each, each).colwise().mean();
    const auto last =
        Doubles::Map(&parameters(layout.parameter_count), features.cols(), targets.cols());
    return -log_softmax(features * last).cwiseProduct(targets.cast<double>()).sum();
  };
}

}  // namespace facespan
