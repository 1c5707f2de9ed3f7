#include "facespan/learn/conv_stack.h"

#include "facespan/learn/onednn_plugin.h"

namespace facespan {

ConvLayout::ConvLayout(Grid grid, const std::vector<int>& widths) {
  for (std::size_t block = 0; block < widths.size(); ++block) {
    for (int count = block == 0 ? 1 : 2; count > 0; --count) {
      const bool halves =
          count == 1 && block + 1 < widths.size() && std::min(grid.width, grid.height) >= 4;
      layers.push_back({grid, widths[block], halves, parameter_count, statistic_count});
      parameter_count += layers.back().weight_count() + 2 * widths[block];
      statistic_count += 2 * widths[block];
      grid = {grid.width / (halves ? 2 : 1), grid.height / (halves ? 2 : 1), widths[block]};
    }
  }
}

ConvStack::ConvStack(const ConvLayout& layout, Index samples, Use use)
    : program_(plugin<OneDnnPlugin>().make_program(layout, samples, use)) {}

ConvStack::ConvStack(ConvStack&&) noexcept = default;
ConvStack::~ConvStack() = default;

Eigen::Ref<Vector> ConvStack::statistics() { return program_->statistics; }

const Matrix& ConvStack::forward(VectorView parameters, MatrixView samples) {
  program_->parameters = parameters;
  program_->samples = samples;
  program_->run_forward();
  return program_->features;
}

const Vector& ConvStack::backward(MatrixView feature_gradient) {
  program_->feature_gradient = feature_gradient;
  program_->run_backward();
  return program_->gradient;
}

}  // namespace facespan
