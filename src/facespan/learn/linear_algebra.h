#pragma once

// The dense algebra that the methods share, on BLAS and LAPACK. The long products over samples run
// in single precision; the small square matrices that they give are solved in double.

#include <span>

#include "facespan/core/matrix.h"

namespace facespan {

using PreciseMatrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using PreciseVector = Eigen::RowVectorXd;

// The side of the largest square matrix that is decomposed: 2 GB, and minutes of work.
constexpr Index kMaxDecomposition = 16'384;

// Throws InputError unless the rows or the columns number at most kMaxDecomposition.
void require_decomposable(Index rows, Index columns);

// Throws InputError unless `samples` has `width` columns.
void require_width(MatrixView samples, Index width);

// With a weight per row, if any are given. Throws InputError if a value is not finite.
Vector column_means(MatrixView samples, const Vector& weights = {});

// Each column's mean squared distance from `mean`.
Vector column_variances(MatrixView samples, const Vector& mean);

Matrix select_rows(MatrixView samples, std::span<const Index> rows);

Matrix stacked(MatrixView top, MatrixView bottom);

// Each row at length 1; a row of zeros stays so.
Matrix unit_rows(Matrix rows);

Matrix product(MatrixView left, MatrixView right);       // left x right
Matrix row_products(MatrixView left, MatrixView right);  // left x right', every dot product of rows

// The matrix Z, n x d, of samples less a mean, each row then scaled. It is never formed whole, so
// it takes little memory beside the samples, which must outlive it.
class CenteredRows {
 public:
  CenteredRows(MatrixView samples, Vector mean, Vector row_scales = {});

  // Faces have far more pixels than there are photos. The n x n Gram matrix then has the same
  // nonzero eigenvalues as the d x d scatter matrix: 400 x 400 instead of 10304 x 10304 on ORL.
  bool wide() const { return samples_.cols() > samples_.rows(); }
  PreciseMatrix square() const;  // Z Z' if wide, else Z' Z.

  Matrix project(MatrixView axes) const;     // Z axes':   k x d -> n x k
  Matrix combine(MatrixView weights) const;  // weights Z: k x n -> k x d

  const Vector& mean() const { return mean_; }

 private:
  // Calls `visit(start, block)` for blocks of whole columns if wide, else of whole rows.
  void for_each_block(const std::function<void(Index, const Matrix&)>& visit) const;

  Eigen::Ref<const Matrix> samples_;
  Vector mean_;
  Vector row_scales_;
};

struct Spectrum {
  PreciseVector values;   // k, largest first
  PreciseMatrix vectors;  // k x n, orthonormal rows
};

// The largest `count` eigenpairs (zero for all) of a positive semi-definite matrix that was summed
// in single precision, less those that are only its rounding error.
Spectrum eigenpairs(PreciseMatrix symmetric, Index count = 0);

// Roughly how far such a matrix's eigenvalues are off, as a share of its diagonal.
double rounding_error(Index side);

// X such that X symmetric = rows, by Cholesky's method. Throws InputError if there is none.
PreciseMatrix solve_positive(PreciseMatrix symmetric, PreciseMatrix rows);

// W such that W symmetric W' is the identity.
PreciseMatrix whitening(PreciseMatrix symmetric);

// Removes the direction of the unit vector `axis` from the rows and the columns.
void project_out(PreciseMatrix& symmetric, const PreciseVector& axis);

}  // namespace facespan
