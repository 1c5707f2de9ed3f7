#include "facespan/learn/pca.h"

#include "facespan/core/error.h"
#include "facespan/core/serial_blas.h"
#include "facespan/learn/centered_rows.h"
#include "facespan/learn/linear_algebra.h"

namespace facespan {
namespace {

Index count_to_reach(const PreciseVector& values, double goal) {
  Index count = 0;
  for (double sum = 0; count < values.size() && sum < goal; ++count) sum += values(count);
  return count;
}

}  // namespace

void PcaOptions::validate() const {
  const bool is_share = variance >= 0 && variance <= 1;
  if (!is_share) {
    throw InputError("variance is a share from 0 to 1, not {}", variance);
  }
  if (components.count != 0 && variance > 0) {
    throw InputError("give either components or variance, not both");
  }
}

Pca Pca::fit(MatrixView samples, const PcaOptions& options) {
  options.validate();
  const CenteredRows centered(samples, column_means(samples));
  const SerialBlas serial(centered.narrow());
  PreciseMatrix square = centered.square();
  const double total = square.trace();
  const Spectrum spectrum =
      eigenpairs(std::move(square), std::max<Index>(options.components.count, 0));
  Index count = options.components.among(std::min(spectrum.values.size(), samples.rows() - 1));
  if (options.variance > 0) {
    count = std::min(count, count_to_reach(spectrum.values, options.variance * total));
  }

  Pca pca;
  const auto degrees_of_freedom = static_cast<double>(samples.rows() - 1);
  pca.mean_ = centered.mean();
  pca.axes_ = spectrum.vectors.topRows(count).cast<float>();
  if (centered.wide()) pca.axes_ = unit_rows(centered.combine(pca.axes_));
  pca.variances_ = (spectrum.values.head(count) / degrees_of_freedom).cast<float>();
  pca.total_variance_ = static_cast<float>(total / degrees_of_freedom);
  pca.whiten_ = options.whiten;
  return pca;
}

Matrix Pca::transform(MatrixView samples) const {
  Matrix codes = CenteredRows(samples, mean_).project(axes_);
  if (whiten_) codes.array().rowwise() /= variances_.cwiseSqrt().eval().array();
  return codes;
}

Matrix Pca::reconstruct(MatrixView codes) const {
  if (codes.cols() > axes_.rows()) require_width(codes, axes_.rows());
  Matrix scaled = codes;
  if (whiten_) scaled.array().rowwise() *= variances_.head(codes.cols()).cwiseSqrt().eval().array();
  Matrix samples = product(scaled, axes_.topRows(codes.cols()));
  samples.rowwise() += mean_;
  return samples;
}

Index Pca::components_for(double share) const {
  return count_to_reach(variances_.cast<double>(), share * total_variance_);
}

Tensors Pca::save() const {
  Tensors tensors;
  tensors.put("mean", mean_);
  tensors.put("axes", axes_);
  tensors.put("variances", variances_);
  tensors.put_number("total_variance", total_variance_);
  tensors.put_number("whiten", whiten_ ? 1 : 0);
  return tensors;
}

Pca Pca::load(const Tensors& tensors) {
  Pca pca;
  pca.axes_ = tensors.get("axes");
  pca.mean_ = tensors.vector("mean", pca.axes_.cols());
  pca.variances_ = tensors.vector("variances", pca.axes_.rows());
  pca.total_variance_ = tensors.number("total_variance");
  pca.whiten_ = tensors.integer("whiten", 0, 1) == 1;
  return pca;
}

}  // namespace facespan
