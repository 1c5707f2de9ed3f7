#include "facespan/face/match/known_people.h"

#include "facespan/core/parallel.h"

namespace facespan {

KnownPeople KnownPeople::of(const LabelledEmbeddings& faces) {
  const std::vector<std::vector<Index>> rows = faces.rows_by_person();
  KnownPeople people{.templates = Matrix(std::ssize(rows), faces.embeddings.cols()),
                     .looks = std::vector<Looks>(rows.size())};
  for (int person = 0; person < std::ssize(rows); ++person) {
    LookGatherer gathered;
    for (const Index row : rows[person]) gathered.add(faces.embeddings.row(row));
    people.set(person, std::move(gathered));
  }
  return people;
}

void KnownPeople::set(int person, LookGatherer gathered) {
  gathered.settle();
  templates.row(person) = template_of(gathered.mean());
  Looks own = gathered.looks();
  if (gathered.count() > 1 || own.born()) looks[person] = std::move(own);
}

Vector KnownPeople::template_for(int person, const Probe& face) const {
  if (looks.empty() || looks[person].means().rows() < 2) return templates.row(person);
  return looks[person].template_for(face.embedding, face.taken);
}

bool KnownPeople::is_unborn_at(int person, const When& taken) const {
  return !looks.empty() && looks[person].is_unborn_at(taken);
}

// Small children of one family look alike. So beside one who was that small at the time and is
// nearly as like the face, a sibling who looked so in another year is neither candidate nor rival.
Ranking KnownPeople::refined(Ranking shortlist, const Probe& face) const {
  constexpr float kNearlyAsNear = 1.15F;
  if (looks.empty()) return shortlist;
  float to_infant = INFINITY;
  for (Resemblance& one : shortlist) {
    const Looks& own = looks[one.person];
    if (own.means().rows() > 1)
      one.similarity = std::min(face.embedding.dot(template_for(one.person, face)), 1.0F);
    one.is_ruled_out = own.is_unborn_at(face.taken);
    if (own.has_infant_look_at(face.taken))
      to_infant = std::min(to_infant, distance_at(one.similarity));
  }
  for (Resemblance& one : shortlist) {
    one.is_ruled_out |= std::isfinite(to_infant) &&
                        to_infant < kNearlyAsNear * distance_at(one.similarity) &&
                        looks[one.person].is_alike_only_as_infant(face.embedding, face.taken);
  }
  std::ranges::stable_sort(shortlist, {}, [](const Resemblance& one) {
    return std::pair(one.is_ruled_out, -one.similarity);
  });
  return shortlist;
}

std::vector<Ranking> KnownPeople::rank(MatrixView faces, std::span<const When> taken,
                                       Index count) const {
  constexpr Index kFacesAtOnce = 64;
  std::vector<Ranking> rankings = nearest_people(templates, faces, std::max(count, kShortlist));
  parallel_for((faces.rows() + kFacesAtOnce - 1) / kFacesAtOnce, [&](Index part) {
    for (Index i = part * kFacesAtOnce; i < std::min((part + 1) * kFacesAtOnce, faces.rows()); ++i)
      rankings[i] =
          refined(std::move(rankings[i]), {faces.row(i), taken.empty() ? When() : taken[i]});
  });
  return rankings;
}

}  // namespace facespan
