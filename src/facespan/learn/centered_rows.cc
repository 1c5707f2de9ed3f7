#include "facespan/learn/centered_rows.h"

#include <cblas.h>

#include <algorithm>

#include "facespan/core/memory.h"
#include "facespan/core/parallel.h"
#include "facespan/learn/loops.h"

namespace facespan {
namespace {

// Long enough for BLAS to reach full speed, short enough to keep rounding error from piling up.
constexpr Index kRowsAtOnce = 1024;

// Calls `work(row)` for each row: on all threads, if the values are enough to pay for waking them.
void for_each_row(Index rows, Index columns, const std::function<void(Index)>& work) {
  const Index shares = rows * columns < 1'000'000 ? 1 : 16;
  parallel_for(shares, [&](Index share) {
    for (Index row = share * rows / shares; row < (share + 1) * rows / shares; ++row) work(row);
  });
}

template <class Part>
Part sum_of(std::vector<Part> parts) {
  for (std::size_t i = 1; i < parts.size(); ++i) parts[0] += parts[i];
  return std::move(parts[0]);
}

}  // namespace

CenteredRows::CenteredRows(MatrixView samples, Vector mean, Vector row_scales)
    : samples_(samples), mean_(std::move(mean)), row_scales_(std::move(row_scales)) {
  require_width(samples, mean_.size());
  if (row_scales_.size() == 0) row_scales_.setOnes(samples.rows());
}

Index CenteredRows::share_count() const {
  const Index length = std::max(samples_.rows(), samples_.cols());
  return narrow() ? std::clamp<Index>(length / kRowsAtOnce, 1, 4) : 1;
}

void CenteredRows::for_each_block(const Visit& visit) const {
  const Index length = std::max(samples_.rows(), samples_.cols());
  const Index breadth = std::min(samples_.rows(), samples_.cols());
  const Index shares = share_count();
  parallel_for(shares, [&](Index share) {
    const Index end = length * (share + 1) / shares;
    Matrix room = large_matrix(std::min(kRowsAtOnce, length), breadth);
    for (Index start = length * share / shares; start < end; start += kRowsAtOnce) {
      const Index size = std::min(kRowsAtOnce, end - start);
      const Index top = wide() ? 0 : start;
      const Index left = wide() ? start : 0;
      Eigen::Map<Matrix> block(room.data(), wide() ? breadth : size, wide() ? size : breadth);
      for_each_row(block.rows(), block.cols(), [&](Index row) {
        loops::center(block.cols(), block.row(row).data(), samples_.row(top + row).data() + left,
                      mean_.data() + left, row_scales_(top + row));
      });
      visit(share, start, block);
    }
  });
}

PreciseMatrix CenteredRows::square() const {
  require_decomposable(samples_.rows(), samples_.cols());
  const Index side = std::min(samples_.rows(), samples_.cols());
  std::vector<PreciseMatrix> sums(share_count());
  std::vector<Matrix> parts(share_count());
  parallel_for(share_count(), [&](Index share) {
    PreciseMatrix& sum = sums[share];
    sum.resize(side, side);
    prefer_huge_pages(sum.data(), sum.size() * sizeof(double));
    for_each_row(side, side, [&](Index row) { sum.row(row).setZero(); });
    parts[share] = large_matrix(side, side);
  });
  for_each_block([&](Index share, Index /*start*/, MatrixView block) {
    cblas_ssyrk(CblasRowMajor, CblasLower, wide() ? CblasNoTrans : CblasTrans, side,
                block.size() / side, 1, block.data(), block.cols(), 0, parts[share].data(), side);
    for_each_row(side, side, [&](Index row) {
      loops::accumulate(row + 1, sums[share].row(row).data(), parts[share].row(row).data(), 1);
    });
  });
  PreciseMatrix sum = sum_of(std::move(sums));
  for_each_row(side, side, [&](Index row) { sum.col(row).head(row) = sum.row(row).head(row); });
  return sum;
}

Matrix CenteredRows::project(MatrixView axes) const {
  std::vector<Matrix> sums(wide() ? share_count() : 1);
  for (Matrix& sum : sums) sum.setZero(samples_.rows(), axes.rows());
  for_each_block([&](Index share, Index start, MatrixView block) {
    if (wide()) {
      sums[share].noalias() += block * axes.middleCols(start, block.cols()).transpose();
    } else {
      sums[0].middleRows(start, block.rows()).noalias() += block * axes.transpose();
    }
  });
  return sum_of(std::move(sums));
}

Matrix CenteredRows::combine(MatrixView weights) const {
  std::vector<Matrix> sums(wide() ? 1 : share_count());
  for (Matrix& sum : sums) sum.setZero(weights.rows(), samples_.cols());
  for_each_block([&](Index share, Index start, MatrixView block) {
    if (wide()) {
      sums[0].middleCols(start, block.cols()).noalias() += weights * block;
    } else {
      sums[share].noalias() += weights.middleCols(start, block.rows()) * block;
    }
  });
  return sum_of(std::move(sums));
}

}  // namespace facespan
