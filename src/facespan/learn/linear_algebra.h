#pragma once

// The dense algebra that the methods share, on BLAS and LAPACK. The long products over samples run
// in single precision; the small square matrices that they give are solved in double.

#include <span>

#include "facespan/core/matrix.h"

namespace facespan {

using PreciseMatrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, kMatrixLayout>;
using PreciseVector = Eigen::Matrix<double, 1, Eigen::Dynamic, kMatrixLayout>;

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

// Its values are not set. For one of many megabytes, it is quicker to fill than a plain Matrix.
Matrix large_matrix(Index rows, Index columns);

Matrix product(MatrixView left, MatrixView right);       // left x right
Matrix row_products(MatrixView left, MatrixView right);  // left x right', every dot product of rows

// result = scale * left * right + keep * result, on the calling thread. For products so small that
// they fit the cache, oneDNN takes a sixth less time than BLAS.
enum class Transposed { kNeither, kLeft, kRight };
void multiply_small(MatrixView left, MatrixView right, Transposed transposed,
                    Eigen::Ref<Matrix> result, float scale = 1, float keep = 0);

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
