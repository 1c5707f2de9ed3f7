#include "facespan/learn/gradient_check.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "facespan/core/progress.h"

namespace facespan {
namespace {

// So short that it seldom crosses the kink of a ReLU.
constexpr double kStep = 1e-7;

void draw_places(Index start, Index size, Index most, Random& random, std::set<Index>& places) {
  const Index wanted = std::ssize(places) + std::min(size, most);
  while (std::ssize(places) < wanted) places.insert(start + static_cast<Index>(random() % size));
}

}  // namespace

GradientCheck compare_gradients(const ReferenceCost& cost, VectorView point, VectorView gradient,
                                std::span<const ParameterBlock> layers, Index probes,
                                Random& random) {
  Eigen::VectorXd moved = point.transpose().cast<double>();
  const auto cost_at = [&](Index place, double step) {
    moved(place) += step;
    const double value = cost(moved);
    moved(place) = point(place);
    return value;
  };
  GradientCheck check;
  Progress progress("Checking the gradient", std::ssize(layers));
  for (const auto& [start, weights, biases] : layers) {
    std::set<Index> places;
    draw_places(start, weights, probes, random, places);
    draw_places(start + weights, biases, probes, random, places);
    for (const Index place : places) {
      check.analytic.push_back(gradient(place));
      check.numerical.push_back((cost_at(place, kStep) - cost_at(place, -kStep)) / (2 * kStep));
    }
    const Index count = std::ssize(places);
    const auto analytic = Eigen::VectorXd::Map(&check.analytic.end()[-count], count);
    const auto numerical = Eigen::VectorXd::Map(&check.numerical.end()[-count], count);
    const double size = analytic.norm() + numerical.norm();
    const double error = size == 0 ? 0 : (analytic - numerical).norm() / size;
    check.error = std::max(check.error, std::isnan(error) ? 1 : error);
    progress.advance();
  }
  return check;
}

}  // namespace facespan
