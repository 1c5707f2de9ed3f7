#include "facespan/gallery/search/neighbours.h"

#include <numeric>
#include <ranges>

#include "facespan/core/parallel.h"
#include "facespan/core/progress.h"
#include "facespan/core/random.h"
#include "facespan/learn/linear_algebra.h"
#include "facespan/learn/loops.h"

namespace facespan {
namespace {

constexpr Index kProbedCells = 12;

// Some points, and the number by which each is known.
struct Cell {
  Matrix points;
  std::vector<int> numbers;
  Vector handicaps;  // If there are any, each is taken off its point's products.
};

// For each of some queries, the points with the highest products that it has met so far.
class Nearest {
 public:
  Nearest(const Matrix& queries, Index count, float threshold)
      : queries_(queries),
        count_(count),
        best_(queries.rows() * count, {std::nextafter(threshold, -INFINITY), -1}) {}

  // The best first. A place that is still free has the number -1.
  std::span<const std::pair<float, int>> of(Index query) const {
    return std::span(best_).subspan(query * count_, count_);
  }

  void meet(const Cell& cell, std::span<const int> queries) {
    // So many products stay in the processor's cache while they are looked through.
    constexpr Index kQueries = 256;
    constexpr Index kPoints = 512;
    for (Index top = 0; top < std::ssize(queries); top += kQueries) {
      const auto some = queries.subspan(top, std::min(kQueries, std::ssize(queries) - top));
      const Matrix asked = queries_(some, Eigen::placeholders::all);
      for (Index first = 0; first < cell.points.rows(); first += kPoints) {
        const Index width = std::min(kPoints, cell.points.rows() - first);
        products_.resize(asked.rows(), width);
        multiply_small(asked, cell.points.middleRows(first, width), Transposed::kRight, products_);
        if (cell.handicaps.size() > 0) products_.rowwise() -= cell.handicaps.segment(first, width);
        for (Index row = 0; row < asked.rows(); ++row)
          offer(some[row], {products_.row(row).data(), static_cast<std::size_t>(width)},
                &cell.numbers[first]);
      }
    }
  }

 private:
  void offer(Index query, std::span<const float> products, const int* numbers) {
    const auto best = std::span(best_).subspan(query * count_, count_);
    if (loops::maximum(std::ssize(products), products.data()) <= best.back().first) return;
    for (std::size_t i = 0; i < products.size(); ++i) {
      if (products[i] <= best.back().first) continue;
      Index place = count_ - 1;
      for (; place > 0 && best[place - 1].first < products[i]; --place)
        best[place] = best[place - 1];
      best[place] = {products[i], numbers[i]};
    }
  }

  const Matrix& queries_;
  Index count_;
  std::vector<std::pair<float, int>> best_;
  Matrix products_;
};

std::vector<int> first_numbers(Index count) {
  std::vector<int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

// Runs `work(first, rows)` over parts of `all` on every thread.
void in_blocks(std::span<const int> all, Index block,
               const std::function<void(Index, std::span<const int>)>& work) {
  parallel_for((std::ssize(all) + block - 1) / block, [&](Index i) {
    work(i * block, all.subspan(i * block, std::min(block, std::ssize(all) - i * block)));
  });
}

// They go by Euclidean distance, as a mean embedding is shorter than the others.
Cell as_centres(const Matrix& centres) {
  return {centres, first_numbers(centres.rows()), centres.rowwise().squaredNorm().transpose() / 2};
}

// For each centre, those of `rows` to which it is the nearest.
std::vector<std::vector<int>> rows_by_centre(MatrixView points, std::span<const int> rows,
                                             const Cell& centres) {
  std::vector<int> nearest(rows.size());
  in_blocks(rows, 1024, [&](Index first, std::span<const int> some) {
    const Matrix asked = points(some, Eigen::placeholders::all);
    Nearest found(asked, 1, -INFINITY);
    found.meet(centres, first_numbers(asked.rows()));
    for (Index i = 0; i < asked.rows(); ++i)
      nearest[first + i] = std::max(found.of(i)[0].second, 0);
  });
  std::vector<std::vector<int>> members(centres.numbers.size());
  for (std::size_t i = 0; i < rows.size(); ++i) members[nearest[i]].push_back(rows[i]);
  return members;
}

// A few rounds of k-means on a sample.
Cell centres_of(MatrixView points, std::span<const int> rows) {
  constexpr Index kPointsForEach = 40;
  constexpr int kRounds = 4;
  const Index count = std::lround(2 * std::sqrt(rows.size()));
  Random random = random_stream(0);
  std::vector<int> sample;
  for (const Index i :
       permutation(std::ssize(rows), random) | std::views::take(kPointsForEach * count))
    sample.push_back(rows[i]);
  Matrix centres = points(std::span(sample).first(count), Eigen::placeholders::all);
  for (int round = 0; round < kRounds; ++round) {
    const auto members = rows_by_centre(points, sample, as_centres(centres));
    for (Index i = 0; i < count; ++i) {
      if (!members[i].empty())
        centres.row(i) = Matrix(points(members[i], Eigen::placeholders::all)).colwise().mean();
    }
  }
  return as_centres(centres);
}

// An inverted file: the points are sorted into cells, and a query meets those of its nearest cells.
// All the queries that meet one cell do so in one matrix product, which is several times quicker
// than Faiss's search of one query after another.
class InvertedFile {
 public:
  // If it is `exact`, it has one cell.
  InvertedFile(MatrixView points, std::span<const int> rows, bool exact) {
    std::vector<std::vector<int>> members{{rows.begin(), rows.end()}};
    if (!exact) {
      centres_ = centres_of(points, rows);
      members = rows_by_centre(points, rows, centres_);
    }
    for (const std::vector<int>& some : members)
      cells_.push_back({points(some, Eigen::placeholders::all), some});
  }

  Nearest search(const Matrix& queries, Index count, float threshold) const {
    std::vector<std::vector<int>> visitors{first_numbers(queries.rows())};
    if (cells_.size() > 1) {
      Nearest probes(queries, kProbedCells, -INFINITY);
      probes.meet(centres_, visitors[0]);
      visitors.assign(cells_.size(), {});
      for (int query = 0; query < queries.rows(); ++query) {
        for (const int cell : probes.of(query) | std::views::values) {
          if (cell >= 0) visitors[cell].push_back(query);
        }
      }
    }
    Nearest found(queries, count, threshold);
    for (std::size_t i = 0; i < cells_.size(); ++i) found.meet(cells_[i], visitors[i]);
    return found;
  }

 private:
  Cell centres_;
  std::vector<Cell> cells_;
};

}  // namespace

std::vector<Link> nearest_links(MatrixView points, std::span<const int> among,
                                std::span<const int> queries, int count, float threshold) {
  if (among.empty() || queries.empty()) return {};
  const bool exact =
      std::ssize(among) <= kMostExactPoints || std::ssize(queries) <= kMostExactPoints / 4;
  const InvertedFile index(points, among, exact);

  const Index block = exact ? 256 : 8192;  // Enough for each cell to have many visitors.
  std::vector<std::vector<Link>> blocks((std::ssize(queries) + block - 1) / block);
  Progress progress("Comparing faces", std::ssize(queries));
  in_blocks(queries, block, [&](Index first, std::span<const int> some) {
    const Matrix asked = points(some, Eigen::placeholders::all);
    const Nearest found = index.search(asked, count + 1, threshold);  // Each finds itself, too.
    for (Index i = 0; i < asked.rows(); ++i) {
      for (const auto& [similarity, other] : found.of(i)) {
        if (other >= 0 && other != some[i])
          blocks[first / block].push_back({similarity, some[i], other});
      }
    }
    progress.advance(asked.rows());
  });
  std::vector<Link> links;
  for (std::vector<Link>& some : blocks)
    std::ranges::copy(std::exchange(some, {}), std::back_inserter(links));
  return links;
}

}  // namespace facespan
