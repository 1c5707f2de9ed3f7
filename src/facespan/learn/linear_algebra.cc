#include "facespan/learn/linear_algebra.h"

#define HAVE_LAPACK_CONFIG_H
#define LAPACK_COMPLEX_CPP
#include <cblas.h>
#include <lapacke.h>

#include "facespan/core/error.h"
#include "facespan/core/memory.h"
#include "facespan/core/parallel.h"
#include "facespan/learn/loops.h"
#include "facespan/learn/onednn_plugin.h"

namespace facespan {
namespace {

void require_success(lapack_int status) {
  if (status != 0) {
    throw InputError("the values are too large or too alike to solve for; try 'standardize' first");
  }
}

// LAPACK is told that matrices are stored by columns, which spares it a copy: a symmetric matrix
// reads the same either way, and the columns that it returns are our rows.
template <class Square, class Solver>
Spectrum largest_pairs(Solver syevr, Square symmetric, Index count) {
  const Index side = symmetric.rows();
  Square values(1, side);
  Square vectors(count, side);
  std::vector<lapack_int> support(2 * side);
  lapack_int found = 0;
  require_success(syevr(LAPACK_COL_MAJOR, 'V', 'I', 'L', side, symmetric.data(), side, 0, 0,
                        side - count + 1, side, 0, &found, values.data(), vectors.data(), side,
                        support.data()));
  symmetric.resize(0, 0);
  return {values.leftCols(found).template cast<double>(),
          vectors.topRows(found).template cast<double>()};
}

// The largest `count` eigenpairs, the smallest of them first, by the method that is quickest.
Spectrum decomposed(PreciseMatrix symmetric, Index count) {
  const Index side = symmetric.rows();
  if (side <= 512) {
    PreciseVector values(side);
    require_success(
        LAPACKE_dsyevd(LAPACK_COL_MAJOR, 'V', 'L', side, symmetric.data(), side, values.data()));
    return {values.tail(count), symmetric.bottomRows(count)};
  }
  // LAPACK reads a large matrix over and over, so half the bytes take half the time or less. Single
  // precision errs by a ten-millionth of the largest eigenvalue, which leading ones can afford.
  if (4 * count <= side) {
    Matrix rounded = large_matrix(side, side);
    rounded = symmetric.cast<float>();
    Spectrum rough = largest_pairs(LAPACKE_ssyevr, std::move(rounded), count);
    if (rough.values.minCoeff() > 1e-4 * rough.values.maxCoeff()) return rough;
  }
  return largest_pairs(LAPACKE_dsyevr, std::move(symmetric), count);
}

// Eigenvectors have no sign of their own; this gives them the same one on every machine.
void make_peak_positive(Eigen::Ref<PreciseVector> vector) {
  if (vector.maxCoeff() < -vector.minCoeff()) vector = -vector;
}

}  // namespace

void require_decomposable(Index rows, Index columns) {
  if (std::min(rows, columns) > kMaxDecomposition) {
    throw InputError(
        "{} rows of {} values are too many: one of the two may be at most {}; "
        "use smaller images or a shorter descriptor",
        rows, columns, kMaxDecomposition);
  }
}

void require_width(MatrixView samples, Index width) {
  if (samples.cols() != width) {
    throw InputError("a sample has {} values where the training samples had {}", samples.cols(),
                     width);
  }
}

Vector column_means(MatrixView samples, const Vector& weights) {
  if (samples.size() == 0) throw InputError("there are no samples to learn from");
  PreciseVector sum = PreciseVector::Zero(samples.cols());
  const double total = weights.size() > 0 ? weights.cast<double>().sum() : samples.rows();
  const Index shares = samples.size() < 1'000'000 ? 1 : 1 + sum.size() / 1500;
  parallel_for(shares, [&](Index share) {
    const Index first = sum.size() * share / shares;
    for (Index row = 0; row < samples.rows(); ++row) {
      loops::accumulate(sum.size() * (share + 1) / shares - first, &sum(first),
                        samples.row(row).data() + first, weights.size() > 0 ? weights(row) : 1);
    }
  });
  if (!sum.allFinite()) throw InputError("the samples hold a value that is not a finite number");
  return (sum / total).cast<float>();
}

Vector column_variances(MatrixView samples, const Vector& mean) {
  PreciseVector sum = PreciseVector::Zero(samples.cols());
  for (const auto row : samples.rowwise()) sum += (row - mean).cast<double>().cwiseAbs2();
  return (sum / static_cast<double>(samples.rows())).cast<float>();
}

Matrix select_rows(MatrixView samples, std::span<const Index> rows) {
  Matrix result = large_matrix(std::ssize(rows), samples.cols());
  for (Index i = 0; i < result.rows(); ++i) result.row(i) = samples.row(rows[i]);
  return result;
}

Matrix stacked(MatrixView top, MatrixView bottom) {
  Matrix result(top.rows() + bottom.rows(), top.cols());
  result.topRows(top.rows()) = top;
  result.bottomRows(bottom.rows()) = bottom;
  return result;
}

Matrix unit_rows(Matrix rows) {
  for (auto row : rows.rowwise()) row.normalize();
  return rows;
}

Matrix large_matrix(Index rows, Index columns) {
  Matrix matrix(rows, columns);
  prefer_huge_pages(matrix.data(), matrix.size() * sizeof(float));
  return matrix;
}

Matrix product(MatrixView left, MatrixView right) { return left * right; }

Matrix row_products(MatrixView left, MatrixView right) {
  if (left.size() == 0 || right.size() == 0) return Matrix::Zero(left.rows(), right.rows());
  Matrix result = large_matrix(left.rows(), right.rows());
  // Eigen would clear the result first, on one thread.
  cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, left.rows(), right.rows(), left.cols(), 1,
              left.data(), left.outerStride(), right.data(), right.outerStride(), 0, result.data(),
              result.cols());
  return result;
}

void multiply_small(MatrixView left, MatrixView right, Transposed transposed,
                    Eigen::Ref<Matrix> result, float scale, float keep) {
  plugin<OneDnnPlugin>().multiply(left, right, transposed, result, scale, keep);
}

double rounding_error(Index side) {
  return 4 * std::numeric_limits<float>::epsilon() * std::sqrt(static_cast<double>(side));
}

Spectrum eigenpairs(PreciseMatrix symmetric, Index count) {
  const Index side = symmetric.rows();
  if (count == 0 || count > side) count = side;
  require_success(symmetric.allFinite() ? 0 : 1);
  const PreciseVector diagonal = symmetric.diagonal();
  const auto [values, vectors] = decomposed(std::move(symmetric), count);
  const Index found = values.size();

  // An entry's error is relative to its own row and column, so each eigenvalue is judged against
  // the part of the diagonal that it draws on. A table's small columns survive beside large ones.
  std::vector<Index> real;
  for (Index i = found - 1; i >= 0; --i) {
    const double noise = rounding_error(side) * vectors.row(i).cwiseAbs2().dot(diagonal);
    if (values(i) > std::max({noise, 1e-14 * values(found - 1), 0.0})) real.push_back(i);
  }
  Spectrum spectrum{PreciseVector(real.size()), PreciseMatrix(real.size(), side)};
  for (Index i = 0; i < std::ssize(real); ++i) {
    spectrum.values(i) = values(real[i]);
    spectrum.vectors.row(i) = vectors.row(real[i]);
    make_peak_positive(spectrum.vectors.row(i));
  }
  return spectrum;
}

PreciseMatrix solve_positive(PreciseMatrix symmetric, PreciseMatrix rows) {
  const Index side = symmetric.rows();
  require_success(LAPACKE_dposv(LAPACK_COL_MAJOR, 'L', side, rows.rows(), symmetric.data(), side,
                                rows.data(), side));
  return rows;
}

PreciseMatrix whitening(PreciseMatrix symmetric) {
  const Index side = symmetric.rows();
  require_success(LAPACKE_dpotrf(LAPACK_COL_MAJOR, 'U', side, symmetric.data(), side));
  require_success(LAPACKE_dtrtri(LAPACK_COL_MAJOR, 'U', 'N', side, symmetric.data(), side));
  for (Index row = 0; row < side; ++row) symmetric.row(row).tail(side - row - 1).setZero();
  return symmetric;
}

void project_out(PreciseMatrix& symmetric, const PreciseVector& axis) {
  PreciseVector along = axis * symmetric;
  along -= 0.5 * along.dot(axis) * axis;
  for (Index row = 0; row < symmetric.rows(); ++row) {
    symmetric.row(row) -= axis(row) * along + along(row) * axis;
  }
}

}  // namespace facespan
