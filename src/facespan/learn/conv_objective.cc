#include "facespan/learn/conv_objective.h"

#include <cmath>

#include "facespan/learn/labels.h"

namespace facespan {
namespace {

Eigen::Map<const Matrix> last_layer(const ConvLayout& layout, VectorView parameters) {
  const Index rows = layout.features() + 1;
  return {parameters.data() + layout.parameter_count, rows,
          (parameters.size() - layout.parameter_count) / rows};
}

}  // namespace

Index count_parameters(const ConvLayout& layout, Index classes) {
  return layout.parameter_count + (layout.features() + 1) * classes;
}

Matrix class_logits(const ConvLayout& layout, VectorView parameters, MatrixView features) {
  const auto layer = last_layer(layout, parameters);
  return (features * layer.topRows(layout.features())).rowwise() + layer.row(layout.features());
}

Matrix standardized_rows(MatrixView samples) {
  constexpr float kLeastSpread = 0.02F;  // A flat sample stays flat.
  Matrix result = samples;
  for (auto row : result.rowwise()) {
    row.array() -= row.mean();
    row /= std::sqrt(row.squaredNorm() / row.size()) + kLeastSpread;
  }
  return result;
}

Vector distorted(VectorView sample, Grid grid, bool mirror, float amount, Random& random) {
  const auto draw = [&] { return amount * std::uniform_real_distribution<float>(-1, 1)(random); };
  const float zoom = 1 + draw();
  const float angle = 2 * draw();
  const float right = grid.width - 1;
  const float bottom = grid.height - 1;
  const float centre_x = right / 2 + draw() * grid.width;
  const float centre_y = bottom / 2 + draw() * grid.height;
  const float cosine = zoom * std::cos(angle);
  const float sine = zoom * std::sin(angle);

  Vector result(sample.size());
  float* out = result.data();
  for (int row = 0; row < grid.height; ++row) {
    for (int column = 0; column < grid.width; ++column) {
      const float across = (column - right / 2) * (mirror ? -1 : 1);
      const float down = row - bottom / 2;
      const float x = std::clamp(centre_x + cosine * across - sine * down, 0.0F, right);
      const float y = std::clamp(centre_y + sine * across + cosine * down, 0.0F, bottom);
      const int left = static_cast<int>(x);
      const int top = static_cast<int>(y);
      const Index beside = x < right ? grid.channels : 0;
      const Index below = y < bottom ? grid.width * grid.channels : 0;
      const float* at = sample.data() + (top * grid.width + left) * grid.channels;
      for (int channel = 0; channel < grid.channels; ++channel, ++at) {
        const float upper = at[0] + (x - left) * (at[beside] - at[0]);
        const float lower = at[below] + (x - left) * (at[below + beside] - at[below]);
        *out++ = upper + (y - top) * (lower - upper);
      }
    }
  }
  return result;
}

ConvCost conv_cost(const ConvLayout& layout, ConvStack& stack, VectorView parameters,
                   MatrixView samples, MatrixView targets, MatrixView kept) {
  const Matrix features =
      stack.forward(parameters.head(layout.parameter_count), samples).cwiseProduct(kept);
  ConvCost result{.probabilities = softmax(class_logits(layout, parameters, features)),
                  .gradient = Vector(parameters.size())};
  result.cost = -(targets.array() * result.probabilities.array().max(1e-30F).log()).sum();

  const Matrix slope = targets.rowwise().sum().asDiagonal() * result.probabilities - targets;
  Eigen::Map<Matrix> layer_gradient(&result.gradient(layout.parameter_count), layout.features() + 1,
                                    targets.cols());
  layer_gradient.topRows(layout.features()) = features.transpose() * slope;
  layer_gradient.row(layout.features()) = slope.colwise().sum();
  const Matrix feature_slope =
      slope * last_layer(layout, parameters).topRows(layout.features()).transpose();
  result.gradient.head(layout.parameter_count) = stack.backward(feature_slope.cwiseProduct(kept));
  return result;
}

}  // namespace facespan
