#include "facespan/learn/kernel_pca.h"

#include <utility>

#include "facespan/core/error.h"
#include "facespan/learn/linear_algebra.h"

namespace facespan {

void KernelPca::require_rows(Index rows) {
  if (rows > kMaxDecomposition) {
    throw InputError("{} rows are more than the {} that kernel PCA takes; use 'nystroem | pca'",
                     rows, kMaxDecomposition);
  }
}

KernelPca KernelPca::fit(MatrixView samples, const KernelPcaOptions& options) {
  const Index rows = samples.rows();
  require_rows(rows);
  KernelPca result;
  KernelMap& map = result.map_;
  map.kernel = Kernel(samples, options.kernel);
  map.landmarks = map.kernel.shifted(samples);

  Matrix values = map.kernel.between(map.landmarks, map.landmarks);
  const Vector mean = column_means(values);
  PreciseMatrix centered = std::exchange(values, {}).cast<double>();
  project_out(centered, PreciseVector::Ones(rows).normalized());
  const Spectrum spectrum =
      eigenpairs(std::move(centered), std::max<Index>(options.components.count, 0));
  const Index count = options.components.among(spectrum.values.size());

  // Each eigenvector sums to zero, so of the terms that centre a new kernel row only one is left.
  result.eigenvalues_ = spectrum.values.head(count).cast<float>();
  map.weights = spectrum.vectors.topRows(count).cast<float>();
  for (Index i = 0; i < count; ++i) map.weights.row(i) /= std::sqrt(result.eigenvalues_(i));
  map.offset = -row_products(mean, map.weights);
  return result;
}

Tensors KernelPca::save() const {
  Tensors tensors = map_.save();
  tensors.put("eigenvalues", eigenvalues_);
  return tensors;
}

KernelPca KernelPca::load(const Tensors& tensors) {
  KernelPca result;
  result.map_ = KernelMap::load(tensors);
  result.eigenvalues_ = tensors.vector("eigenvalues", result.map_.weights.rows());
  return result;
}

}  // namespace facespan
