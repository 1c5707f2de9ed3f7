#include "facespan/learn/centered_rows.h"

#include <cblas.h>

#include <algorithm>

#include "facespan/core/memory.h"
#include "facespan/core/parallel.h"
#include "facespan/learn/loops.h"

namespace facespan {
namespace {

// Long enough for BLAS to reach full speed, short enough to keep rounding error from piling up.
constexpr Index kBlock = 1024;

// Calls `work(row)` for each row: on all threads, if the values are enough to pay for waking them.
void for_each_row(Index rows, Index columns, const std::function<void(Index)>& work) {
  const Index shares = rows * columns < 1'000'000 ? 1 : 16;
  parallel_for(shares, [&](Index share) {
    for (Index row = share * rows / shares; row < (share + 1) * rows / shares; ++row) work(row);
  });
}

}  // namespace

CenteredRows::CenteredRows(MatrixView samples, Vector mean, Vector row_scales)
    : samples_(samples), mean_(std::move(mean)), row_scales_(std::move(row_scales)) {
  require_width(samples, mean_.size());
  if (row_scales_.size() == 0) row_scales_.setOnes(samples.rows());
}

void CenteredRows::for_each_block(const std::function<void(Index, MatrixView)>& visit) const {
  const Index length = std::max(samples_.rows(), samples_.cols());
  const Index breadth = std::min(samples_.rows(), samples_.cols());
  Matrix room = large_matrix(std::min(kBlock, length), breadth);
  for (Index start = 0; start < length; start += kBlock) {
    const Index size = std::min(kBlock, length - start);
    const Index top = wide() ? 0 : start;
    const Index left = wide() ? start : 0;
    Eigen::Map<Matrix> block(room.data(), wide() ? breadth : size, wide() ? size : breadth);
    for_each_row(block.rows(), block.cols(), [&](Index row) {
      loops::center(block.cols(), block.row(row).data(), samples_.row(top + row).data() + left,
                    mean_.data() + left, row_scales_(top + row));
    });
    visit(start, block);
  }
}

PreciseMatrix CenteredRows::square() const {
  require_decomposable(samples_.rows(), samples_.cols());
  const Index side = std::min(samples_.rows(), samples_.cols());
  PreciseMatrix sum(side, side);
  prefer_huge_pages(sum.data(), sum.size() * sizeof(double));
  for_each_row(side, side, [&](Index row) { sum.row(row).setZero(); });
  Matrix part = large_matrix(side, side);
  for_each_block([&](Index /*start*/, MatrixView block) {
    cblas_ssyrk(CblasRowMajor, CblasLower, wide() ? CblasNoTrans : CblasTrans, side,
                block.size() / side, 1, block.data(), block.cols(), 0, part.data(), side);
    for_each_row(side, side, [&](Index row) {
      loops::accumulate(row + 1, sum.row(row).data(), part.row(row).data(), 1);
    });
  });
  for_each_row(side, side, [&](Index row) { sum.col(row).head(row) = sum.row(row).head(row); });
  return sum;
}

Matrix CenteredRows::project(MatrixView axes) const {
  Matrix result = Matrix::Zero(samples_.rows(), axes.rows());
  for_each_block([&](Index start, MatrixView block) {
    if (wide()) {
      result.noalias() += block * axes.middleCols(start, block.cols()).transpose();
    } else {
      result.middleRows(start, block.rows()).noalias() += block * axes.transpose();
    }
  });
  return result;
}

Matrix CenteredRows::combine(MatrixView weights) const {
  Matrix result = Matrix::Zero(weights.rows(), samples_.cols());
  for_each_block([&](Index start, MatrixView block) {
    if (wide()) {
      result.middleCols(start, block.cols()).noalias() += weights * block;
    } else {
      result.noalias() += weights.middleCols(start, block.rows()) * block;
    }
  });
  return result;
}

}  // namespace facespan
