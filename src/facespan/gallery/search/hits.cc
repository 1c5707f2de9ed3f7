#include "facespan/gallery/search/hits.h"

#include <set>

#include "facespan/core/progress.h"
#include "facespan/face/describe/quality.h"
#include "facespan/gallery/store/embeddings.h"
#include "facespan/gallery/store/labels.h"

namespace facespan {
namespace {

// A face that may be the person's.
struct Candidate {
  StoredFace face;
  Vector embedding;
  Ranking ranking;
  PairScore best{.threshold = INFINITY};
};

// The faces with the name, and those `near` that are unnamed and nearer to them than to anyone
// else.
std::vector<Candidate> candidates_for(const Gallery& gallery, const std::vector<std::string>& names,
                                      const Matcher& matcher, int person,
                                      std::span<const FaceId> near) {
  const std::vector<FaceId> named = gallery.faces_of(names[person]);
  std::set<FaceId> all(near.begin(), near.end());
  all.insert(named.begin(), named.end());
  std::vector<StoredFace> faces = gallery.faces(std::vector(all.begin(), all.end()));
  std::erase_if(faces, [&](const StoredFace& face) {
    return face.label.name ? !std::ranges::binary_search(named, face.id)
                           : is_too_poor(face.face) || face.label.refuses(names[person]);
  });
  const Matrix embeddings = embeddings_of(gallery, faces);
  const std::vector<Ranking> rankings =
      nearest_people(matcher.templates(), embeddings, Matcher::kRanked);
  std::vector<Candidate> found;
  for (Index row = 0; row < std::ssize(faces); ++row) {
    if (!faces[row].label.name && rankings[row].front().person != person) continue;
    found.push_back({std::move(faces[row]), embeddings.row(row), rankings[row]});
  }
  return found;
}

// Each candidate keeps the comparison that it passes best.
void compare_with(VectorView own_template, const Matcher& matcher, int person,
                  std::vector<Candidate>& found) {
  for (Candidate& one : found) {
    const PairScore comparison =
        matcher.rule().compare(one.embedding, own_template, matcher.rivals_of(person, one.ranking));
    if (comparison.margin() > one.best.margin()) one.best = comparison;
  }
}

}  // namespace

std::vector<FaceId> faces_near(const Gallery& gallery, VectorView sought, float least) {
  std::vector<FaceId> ids;
  for_each_embedding(gallery, sought.size(), [&](FaceId face, VectorView embedding) {
    if (embedding.dot(sought) >= least) ids.push_back(face);
  });
  return ids;
}

HitFinder::HitFinder(const Gallery& gallery, const EnrolledPeople& people,
                     const Calibration& calibration, double rate)
    : gallery_(gallery),
      names_(people.names),
      matcher_(Matcher::for_pairs(people.known, calibration, rate)),
      sure_(MatchRule::for_pairs(calibration, rate / 10)),
      least_(MatchRule::for_pairs(calibration, std::min(30 * rate, std::max(rate, 0.03)))
                 .least_threshold()) {}

std::vector<Hit> HitFinder::hits_of(int person) const {
  return hits_among(faces_near(gallery_, matcher_.templates().row(person), least_), person);
}

void HitFinder::for_each_person(const std::function<void(int, std::vector<Hit>)>& take) const {
  if (names_.empty()) return;
  std::vector<std::vector<FaceId>> near(names_.size());
  for_each_unnamed_batch(gallery_, matcher_.templates().cols(), [&](const UnnamedFaces& batch) {
    const std::vector<Ranking> rankings = nearest_people(matcher_.templates(), batch.embeddings, 1);
    for (std::size_t i = 0; i < rankings.size(); ++i) {
      if (!rankings[i].empty() && rankings[i].front().similarity >= least_)
        near[rankings[i].front().person].push_back(batch.ids[i]);
    }
  });
  Progress progress("Finding people", std::ssize(names_));
  for (int person = 0; person < std::ssize(names_); ++person) {
    take(person, hits_among(near[person], person));
    progress.advance();
  }
}

std::vector<Hit> HitFinder::hits_among(std::span<const FaceId> near, int person) const {
  const Vector first_template = matcher_.templates().row(person);
  std::vector<Candidate> faces = candidates_for(gallery_, names_, matcher_, person, near);
  compare_with(first_template, matcher_, person, faces);

  // A few photos show little of how a person can look. So the clear faces that are surely theirs
  // join the named ones in a second template.
  std::vector<Vector> trusted;
  for (const auto& [stored, embedding, ranking, best] : faces) {
    const bool is_sure = stored.face.quality.score >= kClearEnough && best.passes() &&
                         sure_.matches(embedding, first_template);
    if (stored.label.name ? !is_too_poor(stored.face) : is_sure) trusted.push_back(embedding);
  }
  if (!trusted.empty()) {
    compare_with(template_of(stacked(trusted).colwise().mean()), matcher_, person, faces);
  }

  std::vector<Hit> hits;
  for (Candidate& one : faces) {
    if (!one.face.label.name && !one.best.passes()) continue;
    hits.push_back({std::move(one.face), one.best.similarity, one.best.threshold});
  }
  return hits;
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
