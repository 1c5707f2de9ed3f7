#include "facespan/face/portraits.h"

#include <algorithm>

#include "facespan/core/parallel.h"
#include "facespan/core/stop.h"
#include "facespan/learn/linear_algebra.h"
#include "facespan/learn/loops.h"

namespace facespan {
namespace {

// The similarities of so many faces to so many people stay in the cache while they are ranked.
constexpr Index kFacesInATile = 256;
constexpr Index kPeopleInATile = 512;

Matrix means_of(const LabelledEmbeddings& faces) {
  const std::vector<std::vector<Index>> rows = faces.rows_by_person();
  Matrix means = Matrix::Zero(std::ssize(rows), faces.embeddings.cols());
  for (Index person = 0; person < means.rows(); ++person) {
    for (const Index row : rows[person]) means.row(person) += faces.embeddings.row(row);
    means.row(person) /= static_cast<float>(rows[person].size());
  }
  return means;
}

// What a newcomer must beat.
float bar_of(const Ranking& ranking, Index count) {
  return std::ssize(ranking) < count ? -INFINITY : ranking.back().similarity;
}

// People must be offered in the order of their numbers.
void offer(Ranking& ranking, Index count, Resemblance newcomer) {
  if (newcomer.similarity <= bar_of(ranking, count)) return;
  if (std::ssize(ranking) == count) ranking.pop_back();
  ranking.insert(std::ranges::upper_bound(ranking, newcomer.similarity, std::greater(),
                                          &Resemblance::similarity),
                 newcomer);
}

}  // namespace

Portraits::Portraits(Matrix means, const Stretch& stretch)
    : means_(std::move(means)), centre_(stretch.centre), factors_(means_.rowwise().squaredNorm()) {
  for (float& factor : factors_) factor = stretch.factor(factor);
}

Portraits::Portraits(const LabelledEmbeddings& faces, const Stretch& stretch)
    : Portraits(means_of(faces), stretch) {}

Matrix Portraits::similarities(MatrixView embeddings) const {
  Matrix result = row_products(embeddings, means_);
  for (auto row : result.rowwise()) loops::stretch(size(), row.data(), factors_.data(), centre_);
  return result.cwiseMin(1);
}

std::vector<Ranking> Portraits::nearest(MatrixView embeddings, Index count) const {
  if (embeddings.rows() > 0 && size() > 0) require_width(embeddings, means_.cols());
  // The tiles are the same however they are shared out, and so are the products.
  const Index tiles = (size() + kPeopleInATile - 1) / kPeopleInATile;
  const Index parts = std::clamp<Index>(tiles / 8, 1, thread_count());
  std::vector found(parts, std::vector<Ranking>(embeddings.rows()));
  parallel_for(parts, [&](Index part) {
    const auto start_of = [&](Index i) {
      return std::min(tiles * i / parts * kPeopleInATile, size());
    };
    rank_among(start_of(part), start_of(part + 1), embeddings, count, found[part]);
  });

  std::vector<Ranking> rankings = std::move(found[0]);
  for (Index row = 0; row < embeddings.rows(); ++row) {
    for (Index part = 1; part < parts; ++part) {
      for (const Resemblance& other : found[part][row]) offer(rankings[row], count, other);
    }
    for (Resemblance& one : rankings[row]) one.similarity = std::min(one.similarity, 1.0F);
  }
  return rankings;
}

void Portraits::rank_among(Index first, Index end, MatrixView embeddings, Index count,
                           std::vector<Ranking>& rankings) const {
  Matrix tile;
  for (; first < end; first += kPeopleInATile) {
    throw_if_stopped();
    const Index people = std::min(kPeopleInATile, end - first);
    for (Index top = 0; top < embeddings.rows(); top += kFacesInATile) {
      tile.resize(std::min(kFacesInATile, embeddings.rows() - top), people);
      multiply_small(embeddings.middleRows(top, tile.rows()), means_.middleRows(first, people),
                     Transposed::kRight, tile);
      for (Index row = 0; row < tile.rows(); ++row) {
        Ranking& ranking = rankings[top + row];
        const float best =
            loops::stretch(people, tile.row(row).data(), factors_.data() + first, centre_);
        if (best <= bar_of(ranking, count)) continue;
        for (Index i = 0; i < people; ++i) {
          offer(ranking, count, {static_cast<int>(first + i), tile(row, i)});
        }
      }
    }
  }
}

}  // namespace facespan
