#include "facespan/learn/kernel.h"

#include <span>

#include "facespan/core/error.h"
#include "facespan/core/parallel.h"
#include "facespan/core/progress.h"
#include "facespan/learn/linear_algebra.h"

namespace facespan {

void KernelOptions::validate() const {
  if (!(gamma >= 0)) throw InputError("gamma cannot be {}; give a positive number", gamma);
  if (degree < 1 || degree > kMaxDegree) {
    throw InputError("degree runs from 1 to {}, not {}", kMaxDegree, degree);
  }
}

Kernel::Kernel(MatrixView training_samples, const KernelOptions& options)
    : kind_(options.kind),
      gamma_(static_cast<float>(options.gamma)),
      degree_(options.degree),
      origin_(column_means(training_samples)) {
  options.validate();
  if (kind_ == KernelKind::kPolynomial) origin_.setZero();
  if (gamma_ == 0) {
    const float spread = column_variances(training_samples, origin_).sum();
    gamma_ = spread > 0 ? 1 / spread : 1;
  }
}

Matrix Kernel::shifted(MatrixView samples) const {
  require_width(samples, width());
  return samples.rowwise() - origin_;
}

Matrix Kernel::between(MatrixView left, MatrixView right) const {
  Matrix values = row_products(left, right);
  if (kind_ == KernelKind::kGaussian) {
    const Vector lengths = right.rowwise().squaredNorm();
    parallel_for(values.rows(), [&](Index i) {
      auto row = values.row(i).array();
      const auto distances = left.row(i).squaredNorm() + lengths.array() - 2 * row;
      // Below the floor lie subnormal numbers, which would slow every later product.
      row = (-gamma_ * distances).min(0.0F).max(-40.0F).exp();
    });
  } else if (kind_ == KernelKind::kPolynomial) {
    for (float& value : std::span(values.data(), values.size())) {
      const float base = gamma_ * value + 1;
      value = base;
      for (int power = 1; power < degree_; ++power) value *= base;
    }
    if (!values.allFinite()) throw InputError("the kernel overflows; lower gamma or the degree");
  }
  return values;
}

Tensors Kernel::save() const {
  Tensors tensors;
  tensors.put_number("kernel", static_cast<int>(kind_));
  tensors.put_number("gamma", gamma_);
  tensors.put_number("degree", degree_);
  tensors.put("origin", origin_);
  return tensors;
}

Kernel Kernel::load(const Tensors& tensors) {
  Kernel kernel;
  kernel.kind_ = static_cast<KernelKind>(tensors.integer("kernel", 0, 2));
  kernel.gamma_ = tensors.number("gamma");
  kernel.degree_ = tensors.integer("degree", 1, KernelOptions::kMaxDegree);
  kernel.origin_ = tensors.vector("origin");
  return kernel;
}

Matrix KernelMap::apply(MatrixView samples) const {
  constexpr Index kBlock = 1024;
  Matrix result(samples.rows(), weights.rows());
  Progress progress("Applying the kernel", samples.rows());
  for (Index start = 0; start < samples.rows(); start += kBlock) {
    const Index size = std::min(kBlock, samples.rows() - start);
    const Matrix values =
        kernel.between(kernel.shifted(samples.middleRows(start, size)), landmarks);
    result.middleRows(start, size) = row_products(values, weights).rowwise() + offset;
    progress.advance(size);
  }
  return result;
}

Tensors KernelMap::save() const {
  Tensors tensors = kernel.save();
  tensors.put("landmarks", landmarks);
  tensors.put("weights", weights);
  tensors.put("offset", offset);
  return tensors;
}

KernelMap KernelMap::load(const Tensors& tensors) {
  const Kernel kernel = Kernel::load(tensors);
  const Matrix& weights = tensors.get("weights");
  return {kernel, tensors.get("landmarks", weights.cols(), kernel.width()), weights,
          tensors.vector("offset", weights.rows())};
}

}  // namespace facespan
