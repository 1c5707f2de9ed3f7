#include "facespan/gallery/search/hits.h"

#include <queue>
#include <set>

#include "facespan/core/progress.h"
#include "facespan/face/describe/quality.h"
#include "facespan/gallery/store/embeddings.h"
#include "facespan/gallery/store/faces.h"
#include "facespan/gallery/store/labels.h"
#include "facespan/learn/linear_algebra.h"
#include "facespan/learn/loops.h"

namespace facespan {
namespace {

// A name spreads among so many faces beyond those that may pass by themselves.
constexpr std::size_t kMostInFringe = 1024;

// The faces near to one person.
class Surroundings {
 public:
  explicit Surroundings(float least_passing) : least_passing_(least_passing) {}

  void offer(FaceId face, float similarity) {
    if (similarity >= least_passing_) {
      faces_.push_back(face);
    } else if (fringe_.size() < kMostInFringe || similarity > fringe_.top().first) {
      fringe_.emplace(similarity, face);
      if (fringe_.size() > kMostInFringe) fringe_.pop();
    }
  }

  // None if no face may pass, as no chain can start then.
  std::vector<FaceId> take() {
    for (; !faces_.empty() && !fringe_.empty(); fringe_.pop())
      faces_.push_back(fringe_.top().second);
    std::ranges::sort(faces_);
    return std::move(faces_);
  }

 private:
  using Entry = std::pair<float, FaceId>;

  float least_passing_;
  std::vector<FaceId> faces_;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> fringe_;
};

}  // namespace

void for_each_similarity(const Gallery& gallery, MatrixView sought,
                         const std::function<void(FaceId, float)>& take) {
  const Matrix rows = sought;  // With no gaps between them.
  std::vector<float> similarities(rows.rows());
  for_each_embedding(gallery, rows.cols(), [&](FaceId face, VectorView embedding) {
    loops::row_dots(rows.cols(), rows.rows(), similarities.data(), rows.data(), embedding.data());
    take(face, std::ranges::max(similarities));
  });
}

std::vector<FaceId> faces_near(const Gallery& gallery, MatrixView sought, float least) {
  std::vector<FaceId> ids;
  for_each_similarity(gallery, sought, [&](FaceId face, float similarity) {
    if (similarity >= least) ids.push_back(face);
  });
  return ids;
}

Matrix directions_of(const KnownPeople& people, int person) {
  if (people.looks.empty() || people.looks[person].means().rows() < 2)
    return people.templates.row(person);
  return stacked(people.templates.row(person), unit_rows(people.looks[person].means()));
}

HitFinder::HitFinder(const GallerySearch& search, double rate)
    : search_(search),
      rules_(search, rate),
      least_(MatchRule::for_pairs(search.calibration, std::min(3 * rate, 0.5)).least_threshold()) {}

std::vector<Hit> HitFinder::named_hits_of(int person) const {
  const Gallery& gallery = search_.gallery;
  const KnownPeople& people = search_.people.known;
  std::vector<StoredFace> faces = gallery.faces(gallery.faces_of(search_.people.names[person]));
  const Matrix embeddings = embeddings_of(gallery, faces);
  std::vector<Hit> hits;
  for (Index row = 0; row < std::ssize(faces); ++row) {
    const Probe face{embeddings.row(row), period_of(faces[row].taken)};
    const PairScore score =
        rules_.matcher.rule().compare(face.embedding, people.template_for(person, face));
    hits.push_back({std::move(faces[row]), score.similarity, score.threshold});
  }
  return hits;
}

std::vector<Hit> HitFinder::unnamed_hits_of(int person) const {
  const std::vector<FaceId> named = search_.gallery.faces_of(search_.people.names[person]);
  Surroundings near(least_);
  for_each_similarity(search_.gallery, directions_of(search_.people.known, person),
                      [&](FaceId face, float similarity) {
                        if (!std::ranges::binary_search(named, face)) near.offer(face, similarity);
                      });
  return follow_chains(search_, rules_, person, near.take());
}

void HitFinder::for_each_person(const std::function<void(int, std::vector<Hit>)>& take) const {
  const KnownPeople& people = search_.people.known;
  const std::size_t count = search_.people.names.size();
  if (count == 0) return;
  // Among many people, a face is in the surroundings of its nearest few.
  const std::size_t people_each = std::max<std::size_t>(kMostInFringe / count, 2);
  std::vector near(count, Surroundings(rules_.matcher.rule().least_threshold()));
  for_each_unnamed_batch(search_.gallery, people.templates.cols(), [&](const UnnamedFaces& batch) {
    const std::vector<Ranking> rankings = people.rank(batch.embeddings, batch.taken);
    for (std::size_t i = 0; i < rankings.size(); ++i) {
      for (const Resemblance& one : rankings[i] | std::views::take(people_each))
        near[one.person].offer(batch.ids[i], one.similarity);
    }
  });
  Progress progress("Finding people", static_cast<Index>(count));
  for (int person = 0; person < std::ssize(near); ++person) {
    take(person, follow_chains(search_, rules_, person, near[person].take()));
    progress.advance();
  }
}

void rank_one_per_photo(std::vector<Hit>& hits, std::span<const FaceId> named) {
  std::ranges::stable_sort(hits, std::greater(), &Hit::similarity);
  const auto is_named = [&](const Hit& hit) {
    return std::ranges::binary_search(named, hit.face.id);
  };
  std::set<MediaId> seen;
  for (const Hit& hit : hits) {
    if (is_named(hit)) seen.insert(hit.face.media);
  }
  std::erase_if(hits, [&](const Hit& hit) {
    return !hit.face.span && !is_named(hit) && !seen.insert(hit.face.media).second;
  });
}

Refusals::Refusals(const Gallery& gallery, const std::string& name) : gallery_(gallery) {
  std::vector<StoredFace> faces = gallery.faces(faces_refusing(gallery, name));
  std::erase_if(faces, [](const StoredFace& one) { return one.face.quality.score < kClearEnough; });
  embeddings_ = embeddings_of(gallery, faces);
}

bool Refusals::rule_out(FaceId face, float similarity) const {
  return embeddings_.size() > 0 &&
         (embeddings_ * embeddings_of(gallery_, {&face, 1}).transpose()).maxCoeff() > similarity;
}

}  // namespace facespan
