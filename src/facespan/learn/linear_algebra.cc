#include "facespan/learn/linear_algebra.h"

#define HAVE_LAPACK_CONFIG_H
#define LAPACK_COMPLEX_CPP
#include <cblas.h>
#include <lapacke.h>

#include "facespan/core/error.h"

namespace facespan {
namespace {

// Long enough for BLAS to reach full speed, short enough to keep rounding error from piling up.
constexpr Index kBlock = 1024;

void require_success(lapack_int status) {
  if (status != 0) {
    throw InputError("the values are too large or too alike to solve for; try 'standardize' first");
  }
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
  double total = 0;
  for (Index row = 0; row < samples.rows(); ++row) {
    const double weight = weights.size() > 0 ? weights(row) : 1;
    sum += weight * samples.row(row).cast<double>();
    total += weight;
  }
  if (!sum.allFinite()) throw InputError("the samples hold a value that is not a finite number");
  return (sum / total).cast<float>();
}

Vector column_variances(MatrixView samples, const Vector& mean) {
  PreciseVector sum = PreciseVector::Zero(samples.cols());
  for (const auto row : samples.rowwise()) sum += (row - mean).cast<double>().cwiseAbs2();
  return (sum / static_cast<double>(samples.rows())).cast<float>();
}

Matrix select_rows(MatrixView samples, std::span<const Index> rows) {
  Matrix result(std::ssize(rows), samples.cols());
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

Matrix product(MatrixView left, MatrixView right) { return left * right; }

Matrix row_products(MatrixView left, MatrixView right) { return left * right.transpose(); }

CenteredRows::CenteredRows(MatrixView samples, Vector mean, Vector row_scales)
    : samples_(samples), mean_(std::move(mean)), row_scales_(std::move(row_scales)) {
  require_width(samples, mean_.size());
  if (row_scales_.size() == 0) row_scales_.setOnes(samples.rows());
}

void CenteredRows::for_each_block(const std::function<void(Index, const Matrix&)>& visit) const {
  const Index length = std::max(samples_.rows(), samples_.cols());
  Matrix block;
  for (Index start = 0; start < length; start += kBlock) {
    const Index size = std::min(kBlock, length - start);
    const Index top = wide() ? 0 : start;
    const Index left = wide() ? start : 0;
    block.resize(wide() ? samples_.rows() : size, wide() ? size : samples_.cols());
    for (Index row = 0; row < block.rows(); ++row) {
      block.row(row) =
          row_scales_(top + row) *
          (samples_.row(top + row).segment(left, block.cols()) - mean_.segment(left, block.cols()));
    }
    visit(start, block);
  }
}

PreciseMatrix CenteredRows::square() const {
  require_decomposable(samples_.rows(), samples_.cols());
  const Index side = std::min(samples_.rows(), samples_.cols());
  PreciseMatrix sum = PreciseMatrix::Zero(side, side);
  Matrix part(side, side);
  for_each_block([&](Index /*start*/, const Matrix& block) {
    cblas_ssyrk(CblasRowMajor, CblasLower, wide() ? CblasNoTrans : CblasTrans, side,
                block.size() / side, 1, block.data(), block.cols(), 0, part.data(), side);
    for (Index row = 0; row < side; ++row) {
      sum.row(row).head(row + 1) += part.row(row).head(row + 1).cast<double>();
    }
  });
  for (Index row = 1; row < side; ++row) sum.col(row).head(row) = sum.row(row).head(row);
  return sum;
}

Matrix CenteredRows::project(MatrixView axes) const {
  Matrix result = Matrix::Zero(samples_.rows(), axes.rows());
  for_each_block([&](Index start, const Matrix& block) {
    if (wide()) {
      result += row_products(block, axes.middleCols(start, block.cols()));
    } else {
      result.middleRows(start, block.rows()) = row_products(block, axes);
    }
  });
  return result;
}

Matrix CenteredRows::combine(MatrixView weights) const {
  Matrix result = Matrix::Zero(weights.rows(), samples_.cols());
  for_each_block([&](Index start, const Matrix& block) {
    if (wide()) {
      result.middleCols(start, block.cols()) = product(weights, block);
    } else {
      result += product(weights.middleCols(start, block.rows()), block);
    }
  });
  return result;
}

double rounding_error(Index side) {
  return 4 * std::numeric_limits<float>::epsilon() * std::sqrt(static_cast<double>(side));
}

// LAPACK is told that matrices are stored by columns, which spares it a copy: a symmetric matrix
// reads the same either way, and the columns that it returns are our rows.
Spectrum eigenpairs(PreciseMatrix symmetric, Index count) {
  const Index side = symmetric.rows();
  if (count == 0 || count > side) count = side;
  require_success(symmetric.allFinite() ? 0 : 1);
  const PreciseVector diagonal = symmetric.diagonal();
  PreciseVector values(side);
  PreciseMatrix vectors(count, side);
  std::vector<lapack_int> support(2 * side);
  lapack_int found = 0;
  require_success(LAPACKE_dsyevr(LAPACK_COL_MAJOR, 'V', 'I', 'L', side, symmetric.data(), side, 0,
                                 0, side - count + 1, side, 0, &found, values.data(),
                                 vectors.data(), side, support.data()));
  symmetric.resize(0, 0);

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
