#include "facespan/gallery/search/neighbours.h"

#include <faiss/IndexFlat.h>
#include <faiss/IndexIVFFlat.h>

#include "facespan/core/parallel.h"
#include "facespan/core/progress.h"

extern "C" void omp_set_num_threads(int count);

namespace facespan {
namespace {

constexpr Index kBlock = 256;

// Runs `work(first, count)` over blocks of rows on our threads, with Faiss kept to each.
void in_blocks(Index rows, const std::function<void(Index, Index)>& work) {
  parallel_for((rows + kBlock - 1) / kBlock, [&](Index block) {
    omp_set_num_threads(1);
    work(block * kBlock, std::min(kBlock, rows - block * kBlock));
  });
}

// An inverted file: the points are sorted into cells, and a query tries those of its nearest cells.
// Cells go by Euclidean distance, as a mean embedding is shorter than the others.
class Cells {
 public:
  explicit Cells(MatrixView points)
      : centres_(points.cols()),
        index_(&centres_, points.cols(), cvRound(2 * std::sqrt(points.rows())),
               faiss::METRIC_INNER_PRODUCT) {
    omp_set_num_threads(1);
    index_.cp.niter = 5;
    index_.cp.spherical = false;
    index_.cp.max_points_per_centroid = 40;
    index_.nprobe = 12;
    index_.train(points.rows(), points.data());
    std::vector<faiss::idx_t> cells(points.rows());
    in_blocks(points.rows(), [&](Index first, Index count) {
      centres_.assign(count, points.row(first).data(), &cells[first]);
    });
    index_.add_core(points.rows(), points.data(), nullptr, cells.data());
  }

  const faiss::Index& index() const { return index_; }

 private:
  faiss::IndexFlatL2 centres_;
  faiss::IndexIVFFlat index_;
};

}  // namespace

std::vector<Link> nearest_links(MatrixView points, std::span<const int> among,
                                std::span<const int> queries, int count, float threshold) {
  if (among.empty() || queries.empty()) return {};
  faiss::IndexFlatIP all(points.cols());
  std::optional<Cells> cells;
  if (const Matrix searched = points(among, Eigen::placeholders::all);
      searched.rows() > kMostExactPoints && std::ssize(queries) > kMostExactPoints / 4) {
    cells.emplace(searched);
  } else {
    all.add(searched.rows(), searched.data());
  }
  const faiss::Index& index = cells ? cells->index() : all;

  const int wanted = count + 1;  // Each finds itself, too.
  std::vector<std::vector<Link>> blocks((std::ssize(queries) + kBlock - 1) / kBlock);
  Progress progress("Comparing faces", std::ssize(queries));
  in_blocks(std::ssize(queries), [&](Index first, Index size) {
    const Matrix asked = points(queries.subspan(first, size), Eigen::placeholders::all);
    std::vector<float> similarities(size * wanted);
    std::vector<faiss::idx_t> found(size * wanted);
    index.search(size, asked.data(), wanted, similarities.data(), found.data());
    for (Index i = 0; i < size * wanted; ++i) {
      const int query = queries[first + i / wanted];
      if (found[i] < 0 || among[found[i]] == query || similarities[i] < threshold) continue;
      blocks[first / kBlock].push_back({similarities[i], query, among[found[i]]});
    }
    progress.advance(size);
  });
  std::vector<Link> links;
  for (std::vector<Link>& block : blocks) {
    std::ranges::copy(std::exchange(block, {}), std::back_inserter(links));
  }
  return links;
}

}  // namespace facespan
