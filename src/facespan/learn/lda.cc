#include "facespan/learn/lda.h"

#include "facespan/core/error.h"
#include "facespan/learn/centered_rows.h"
#include "facespan/learn/linear_algebra.h"
#include "facespan/learn/pca.h"

namespace facespan {
namespace {

// Along the principal axes the total scatter is diagonal, and the scatter between classes is M'M
// for their weighted means M. The scatter within classes is the difference, so it is never formed,
// and all that is left to solve has the size of the number of classes.
struct Scatter {
  PreciseVector total;  // r
  PreciseMatrix means;  // classes x r
  double freedom = 0;   // Rows less classes.

  double within_trace() const { return total.sum() - means.squaredNorm(); }
  bool has_within() const { return freedom > 0 && within_trace() > 1e-5 * total.sum(); }
};

Scatter measure_scatter(const Pca& pca, MatrixView samples, const Labels& labels) {
  const std::vector<Index> sizes = labels.class_sizes();
  Matrix shares = Matrix::Zero(labels.classes, samples.rows());
  for (Index row = 0; row < samples.rows(); ++row) {
    const int label = labels.of_row[row];
    shares.row(label)(row) = 1 / std::sqrt(static_cast<float>(sizes[label]));
  }
  const Matrix means = CenteredRows(samples, pca.mean()).combine(shares);
  return {.total = pca.variances().cast<double>() * static_cast<double>(samples.rows() - 1),
          .means = row_products(means, pca.axes()).cast<double>(),
          .freedom = static_cast<double>(samples.rows() - labels.classes)};
}

// The solutions of between w = value (within + (1 - shrinkage) between) w, with the within-class
// scatter shrunk. The right side is diagonal. Each w has length 1 under it.
Spectrum solve(const Scatter& scatter, double shrinkage) {
  const double size = scatter.has_within() ? scatter.within_trace() : scatter.total.sum();
  const double sphere = size / static_cast<double>(scatter.total.size());
  const PreciseVector scale =
      ((1 - shrinkage) * scatter.total.array() + shrinkage * sphere).rsqrt();
  const PreciseMatrix scaled = scatter.means.array().rowwise() * scale.array();
  Spectrum spectrum = eigenpairs(scaled * scaled.transpose(), scaled.rows() - 1);
  spectrum.vectors = (spectrum.vectors * scaled).eval();
  for (auto axis : spectrum.vectors.rowwise()) axis = axis.normalized().cwiseProduct(scale);
  return spectrum;
}

// Whether the classes do not vary at all along the best axis, which then separates them endlessly.
bool is_singular(const Spectrum& spectrum, double shrinkage) {
  return spectrum.values.size() > 0 && (1 - shrinkage) * spectrum.values(0) > 1 - 1e-5;
}

// The oracle approximating shrinkage of Chen, Wiesel, Eldar and Hero (2010).
double estimate_shrinkage(const Scatter& scatter) {
  const auto side = static_cast<double>(scatter.total.size());
  const double squared_trace = std::pow(scatter.within_trace(), 2);
  const double trace_of_square =
      scatter.total.squaredNorm() - 2 * scatter.means.colwise().squaredNorm().dot(scatter.total) +
      PreciseMatrix(scatter.means * scatter.means.transpose()).squaredNorm();
  const double spread = (scatter.freedom + 1) * (trace_of_square - squared_trace / side);
  return spread > 0 ? std::clamp((trace_of_square + squared_trace) / spread, 0.01, 1.0) : 1;
}

double default_shrinkage(const Scatter& scatter) {
  if (!scatter.has_within()) return 1;
  const bool measurable = scatter.freedom >= 2 * static_cast<double>(scatter.total.size());
  if (measurable && !is_singular(solve(scatter, 0), 0)) return 0;
  const double estimate = estimate_shrinkage(scatter);
  return is_singular(solve(scatter, estimate), estimate) ? 1 : estimate;
}

}  // namespace

void LdaOptions::validate() const {
  const bool is_share = !shrinkage || (*shrinkage >= 0 && *shrinkage <= 1);
  if (!is_share) {
    throw InputError("shrinkage is a share from 0 to 1, not {}", *shrinkage);
  }
}

Lda Lda::fit(MatrixView samples, const Labels& labels, const LdaOptions& options) {
  options.validate();
  labels.validate(samples.rows());
  const Pca pca = Pca::fit(samples);
  const Scatter scatter = measure_scatter(pca, samples, labels);
  const double shrinkage = options.shrinkage ? *options.shrinkage : default_shrinkage(scatter);
  const Spectrum spectrum = solve(scatter, shrinkage);
  if (is_singular(spectrum, shrinkage)) {
    throw InputError(
        "the scatter within classes is singular at shrinkage {}; raise it or leave it unset",
        shrinkage);
  }

  const Index count = options.components.among(spectrum.values.size());
  const PreciseVector between = spectrum.values.head(count);
  const PreciseVector within = 1 - (1 - shrinkage) * between.array();
  Matrix axes = spectrum.vectors.topRows(count).cast<float>();
  for (Index i = 0; i < count; ++i) {
    axes.row(i) *= static_cast<float>(std::sqrt(std::max(scatter.freedom, 1.0) / within(i)));
  }
  Lda lda;
  lda.map_ = {pca.mean(), product(axes, pca.axes()), Vector::Zero(count)};
  lda.separations_ = between.cwiseQuotient(within).cast<float>();
  return lda;
}

Tensors Lda::save() const {
  Tensors tensors = map_.save();
  tensors.put("separations", separations_);
  return tensors;
}

Lda Lda::load(const Tensors& tensors) {
  Lda lda;
  lda.map_ = LinearMap::load(tensors);
  lda.separations_ = tensors.vector("separations", lda.axes().rows());
  return lda;
}

}  // namespace facespan
