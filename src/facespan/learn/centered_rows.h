#pragma once

#include <functional>

#include "facespan/learn/linear_algebra.h"

namespace facespan {

// The matrix Z, n x d, of samples less a mean, each row then scaled. It is never formed whole, so
// it takes little memory beside the samples, which must outlive it.
class CenteredRows {
 public:
  CenteredRows(MatrixView samples, Vector mean, Vector row_scales = {});

  // Faces have far more pixels than there are photos. The n x n Gram matrix then has the same
  // nonzero eigenvalues as the d x d scatter matrix: 400 x 400 instead of 10304 x 10304 on ORL.
  bool wide() const { return samples_.cols() > samples_.rows(); }
  PreciseMatrix square() const;  // Z Z' if wide, else Z' Z.

  // Whether the square is too small for BLAS to share out. Our own loops then have the threads.
  bool narrow() const { return std::min(samples_.rows(), samples_.cols()) <= 512; }

  Matrix project(MatrixView axes) const;     // Z axes':   k x d -> n x k
  Matrix combine(MatrixView weights) const;  // weights Z: k x n -> k x d

  const Vector& mean() const { return mean_; }

 private:
  // Z is taken in blocks: of whole columns if wide, else of whole rows. They are dealt into shares
  // that run side by side. Their number goes by Z's shape alone, so sums keep their order.
  Index share_count() const;
  using Visit = std::function<void(Index share, Index start, MatrixView block)>;
  void for_each_block(const Visit& visit) const;

  Eigen::Ref<const Matrix> samples_;
  Vector mean_;
  Vector row_scales_;
};

}  // namespace facespan
