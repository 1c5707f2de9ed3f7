#pragma once

#include "facespan/learn/components.h"
#include "facespan/learn/tensors.h"

namespace facespan {

struct PcaOptions {
  Components components;

  // Instead of a count, keeps the fewest axes that hold this share of the variance.
  double variance = 0;

  // Gives each axis unit variance. The leading eigenfaces often follow lighting, so this can
  // help matching; it also amplifies noise in the last axes.
  bool whiten = false;

  void validate() const;
};

// Principal components; on face crops, eigenfaces (Turk and Pentland, 1991).
// Immutable, like all that is fitted here, so threads may share one.
class Pca {
 public:
  // `samples` is n x d, from the training split alone. Throws InputError if a value is not finite
  // or the samples vary along fewer axes than asked for.
  static Pca fit(MatrixView samples, const PcaOptions& options = {});

  [[nodiscard]] Matrix transform(MatrixView samples) const;  // m x d -> m x k

  // m x j -> m x d, from the first j <= k axes.
  [[nodiscard]] Matrix reconstruct(MatrixView codes) const;

  const Vector& mean() const { return mean_; }              // d
  const Matrix& axes() const { return axes_; }              // k x d, orthonormal rows
  const Vector& variances() const { return variances_; }    // k, largest first
  float total_variance() const { return total_variance_; }  // Along all axes, kept or not.

  // How many of the first axes hold this share of the variance; all, if they hold less.
  Index components_for(double share) const;

  Tensors save() const;
  static Pca load(const Tensors& tensors);

 private:
  Pca() = default;

  Vector mean_;
  Matrix axes_;
  Vector variances_;
  float total_variance_ = 0;
  bool whiten_ = false;
};

}  // namespace facespan
