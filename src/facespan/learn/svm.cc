#include "facespan/learn/svm.h"

#include <atomic>

#include "facespan/core/error.h"
#include "facespan/core/parallel.h"
#include "facespan/core/progress.h"
#include "facespan/learn/linear_algebra.h"
#include "facespan/learn/loops.h"

namespace facespan {
namespace {

// Sequential minimal optimisation of one machine's dual, choosing pairs by second-order gain (Fan,
// Chen and Lin, 2005). The weights carry their row's sign, so each has plain bounds.
class Machine {
 public:
  // `limits` is each row's c, negated for the rows that are not of the machine's class.
  Machine(const Matrix& kernel, const PreciseVector& limits)
      : kernel_(kernel),
        diagonal_(kernel.diagonal()),
        lowest_(limits.cwiseMin(0)),
        highest_(limits.cwiseMax(0)),
        weights_(PreciseVector::Zero(limits.size())),
        gradient_(limits.cwiseSign()),
        rise_barred_(limits.size()),
        fall_barred_(limits.size()),
        gains_(limits.size()) {
    for (Index row = 0; row < limits.size(); ++row) move(row, 0);
    rises_ = gradient_.cast<float>() + rise_barred_;
  }

  // Returns whether it reached the optimum.
  bool solve() {
    const Index most_steps = 100'000 + 100 * weights_.size();
    for (Index count = 0; count < most_steps; ++count) {
      if (!step()) return true;
    }
    return false;
  }

  Vector weights() const { return weights_.cast<float>(); }
  float bias() const { return static_cast<float>(bias_); }

 private:
  double curvature(Index i, Index j) const {
    return std::max(diagonal_(i) + diagonal_(j) - 2 * kernel_(i, j), 1e-12F);
  }

  void move(Index row, double by) {
    weights_(row) += by;
    rise_barred_(row) = weights_(row) < highest_(row) ? 0 : -INFINITY;
    fall_barred_(row) = weights_(row) > lowest_(row) ? 0 : -INFINITY;
  }

  bool step() {
    constexpr double kTolerance = 1e-3;
    const Index rows = weights_.size();
    const Index up = loops::largest(rows, rises_.data());
    const float widest_gap =
        loops::svm_gains(rows, gains_.data(), gradient_.data(), fall_barred_.data(),
                         diagonal_.data(), gradient_(up), kernel_.row(up).data(), diagonal_(up));
    bias_ = gradient_(up) - widest_gap / 2;
    if (widest_gap < kTolerance) return false;

    const Index down = loops::largest(rows, gains_.data());
    const double amount = std::min({(gradient_(up) - gradient_(down)) / curvature(up, down),
                                    highest_(up) - weights_(up), weights_(down) - lowest_(down)});
    move(up, amount);
    move(down, -amount);
    loops::svm_descend(rows, gradient_.data(), rises_.data(), rise_barred_.data(),
                       kernel_.row(up).data(), kernel_.row(down).data(), amount);
    return true;
  }

  const Matrix& kernel_;
  Vector diagonal_;
  PreciseVector lowest_;
  PreciseVector highest_;
  PreciseVector weights_;
  PreciseVector gradient_;
  Vector rise_barred_;  // As loops.h has them.
  Vector fall_barred_;
  Vector rises_;
  Vector gains_;
  double bias_ = 0;
};

// Keeps only what scoring needs: the support vectors, or for the linear kernel their sums.
void compact(KernelMap& map) {
  if (map.kernel.kind() == KernelKind::kLinear) {
    map.landmarks = product(map.weights, map.landmarks);
    map.weights.setIdentity(map.weights.rows(), map.weights.rows());
    return;
  }
  const Matrix by_row = map.weights.transpose();
  std::vector<Index> support;
  for (Index row = 0; row < by_row.rows(); ++row) {
    if (!by_row.row(row).isZero(0)) support.push_back(row);
  }
  map.landmarks = select_rows(map.landmarks, support);
  map.weights = select_rows(by_row, support).transpose();
}

}  // namespace

void SvmOptions::validate() const {
  if (!(c > 0)) throw InputError("c cannot be {}; give a positive number", c);
}

void Svm::require_rows(Index rows) {
  if (rows > kMaxRows) {
    throw InputError("{} rows are more than the {} that an SVM takes; use 'nystroem | ridge'", rows,
                     kMaxRows);
  }
}

Svm Svm::fit(MatrixView samples, const Labels& labels, const SvmOptions& options) {
  options.validate();
  labels.validate(samples.rows());
  require_rows(samples.rows());
  KernelMap map{.kernel = Kernel(samples, options.kernel),
                .weights = Matrix(labels.classes, samples.rows()),
                .offset = Vector(labels.classes)};
  map.landmarks = map.kernel.shifted(samples);
  const Matrix kernel = map.kernel.between(map.landmarks, map.landmarks);
  const PreciseVector costs = options.c * row_weights(labels, options.class_weight).cast<double>();

  const int machines = labels.classes == 2 ? 1 : labels.classes;
  std::atomic<bool> converged = true;
  Progress progress("Training the SVM", machines);
  parallel_for(machines, [&](Index label) {
    PreciseVector limits = costs;
    for (Index row = 0; row < limits.size(); ++row) {
      if (labels.of_row[row] != label) limits(row) = -limits(row);
    }
    Machine machine(kernel, limits);
    if (!machine.solve()) converged = false;
    map.weights.row(label) = machine.weights();
    map.offset(label) = machine.bias();
    progress.advance();
  });
  if (machines == 1) {
    map.weights.row(1) = -map.weights.row(0);
    map.offset(1) = -map.offset(0);
  }
  if (!converged) note("The SVM stopped short of its optimum; lower c or put 'standardize' first.");
  compact(map);
  return Svm(std::move(map));
}

}  // namespace facespan
