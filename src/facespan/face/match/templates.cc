#include "facespan/face/match/templates.h"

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

// Few beat the bar, so it looks closely only at the stretches that hold one.
void offer_all(Ranking& ranking, Index count, Index first, const float* similarities,
               Index people) {
  constexpr Index kStretch = 64;
  float bar = bar_of(ranking, count);
  if (loops::maximum(people, similarities) <= bar) return;
  ranking.reserve(std::min(count, people));
  for (Index start = 0; start < people; start += kStretch) {
    const Index end = std::min(start + kStretch, people);
    if (loops::maximum(end - start, similarities + start) <= bar) continue;
    for (Index i = start; i < end; ++i) {
      if (similarities[i] <= bar) continue;
      offer(ranking, count, {static_cast<int>(first + i), similarities[i]});
      bar = bar_of(ranking, count);
    }
  }
}

// Offers the people from `first` up to `end`.
void rank_among(MatrixView templates, Index first, Index end, MatrixView embeddings, Index count,
                std::vector<Ranking>& rankings) {
  Matrix tile;
  for (; first < end; first += kPeopleInATile) {
    throw_if_stopped();
    const Index people = std::min(kPeopleInATile, end - first);
    for (Index top = 0; top < embeddings.rows(); top += kFacesInATile) {
      tile.resize(std::min(kFacesInATile, embeddings.rows() - top), people);
      multiply_small(embeddings.middleRows(top, tile.rows()), templates.middleRows(first, people),
                     Transposed::kRight, tile);
      for (Index row = 0; row < tile.rows(); ++row) {
        Ranking& ranking = rankings[top + row];
        offer_all(ranking, count, first, tile.row(row).data(), people);
      }
    }
  }
}

}  // namespace

// The mean of unlike photos is short, and so less similar to everyone. At length 1 it would be too
// similar to look-alikes. Halfway, more photos name more of a person's faces at the same risk.
Vector template_of(VectorView mean) { return mean / std::sqrt(std::max(mean.norm(), 1e-12F)); }

Matrix templates_of(const LabelledEmbeddings& faces) {
  const std::vector<std::vector<Index>> rows = faces.rows_by_person();
  Matrix templates(std::ssize(rows), faces.embeddings.cols());
  for (Index person = 0; person < templates.rows(); ++person) {
    templates.row(person) =
        template_of(select_rows(faces.embeddings, rows[person]).colwise().mean());
  }
  return templates;
}

std::vector<Ranking> nearest_people(MatrixView templates, MatrixView embeddings, Index count) {
  const Index people = templates.rows();
  if (embeddings.rows() > 0 && people > 0) require_width(embeddings, templates.cols());
  // The tiles are the same however they are shared out, and so are the products.
  const Index tiles = (people + kPeopleInATile - 1) / kPeopleInATile;
  const Index parts = std::clamp<Index>(tiles / 8, 1, thread_count());
  std::vector found(parts, std::vector<Ranking>(embeddings.rows()));
  parallel_for(parts, [&](Index part) {
    const auto start_of = [&](Index i) {
      return std::min(tiles * i / parts * kPeopleInATile, people);
    };
    rank_among(templates, start_of(part), start_of(part + 1), embeddings, count, found[part]);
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

}  // namespace facespan
