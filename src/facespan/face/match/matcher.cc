#include "facespan/face/match/matcher.h"

#include "facespan/face/describe/quality.h"

namespace facespan {
namespace {

// A collage or a mirror shows one person twice. A bystander as alike as this is taken for such.
constexpr double kCopyRate = 1e-5;

// A face that is so much nearer to one name than to another is not torn between them. Under two
// names of one person the distances are nearly equal, and for look-alikes they are as 3 to 5.
constexpr float kClearLead = 2.0F / 3;

void append(Matrix& rows, VectorView row) {
  rows.conservativeResize(rows.rows() + 1, row.size());
  rows.bottomRows(1) = row;
}

Ranking without(int person, std::span<const Resemblance> ranking) {
  Ranking others(ranking.begin(), ranking.end());
  std::erase_if(others, [&](const Resemblance& one) { return one.person == person; });
  return others;
}

}  // namespace

Matcher::Matcher(const KnownPeople& people, const Calibration& calibration, MatchRule rule)
    : people_(people),
      rule_(std::move(rule)),
      copy_rule_(MatchRule::for_pairs(calibration, kCopyRate)) {}

Matcher Matcher::for_naming(const KnownPeople& people, const Calibration& calibration,
                            double rate) {
  MatchRule rule = MatchRule::for_naming(calibration, rate, people.templates.rows());
  return {people, calibration, std::move(rule)};
}

Matcher Matcher::for_pairs(const KnownPeople& people, const Calibration& calibration, double rate) {
  MatchRule rule = MatchRule::for_pairs(calibration, rate, people.templates.rows());
  return {people, calibration, std::move(rule)};
}

Matrix Matcher::rivals_of(int person, std::span<const Resemblance> ranking) const {
  Matrix rivals;
  for (const Resemblance& other : without(person, ranking) | std::views::take(kRanked - 1)) {
    append(rivals, templates().row(other.person));
  }
  if (people_.bystanders.empty()) return rivals;
  for (const auto face : people_.bystanders[person].rowwise()) {
    if (!copy_rule_.matches(face, templates().row(person))) append(rivals, face);
  }
  return rivals;
}

bool Matcher::look_like_one(int person, int other, std::span<const Resemblance> ranking) const {
  const auto first = templates().row(person);
  const auto second = templates().row(other);
  return !people_.distinct.contains({person, other}) && rule_.matches(first, second) &&
         rule_.compare(first, second, rivals_of(person, without(other, ranking))).passes();
}

Match Matcher::judge(VectorView face, Ranking ranking, MatrixView mates) const {
  const auto [person, similarity] = ranking.front();
  const bool has_alias =
      ranking.size() > 1 &&
      distance_at(similarity) >= kClearLead * distance_at(ranking[1].similarity) &&
      look_like_one(person, ranking[1].person, ranking);
  Matrix rivals = rivals_of(person, std::span(ranking).subspan(has_alias ? 2 : 1));
  for (const auto mate : mates.rowwise()) append(rivals, mate);

  Match match{std::move(ranking), rule_.compare(face, templates().row(person), rivals).threshold};
  if (similarity < match.threshold) {
    match.unknown = Unknown::kNoMatch;
  } else if (has_alias) {
    match.unknown = Unknown::kTwoNames;
  }
  return match;
}

std::vector<Match> Matcher::match(const PhotoFaces& photo, Index nearest) const {
  const Matrix& faces = photo.embeddings;
  std::vector<Match> alone;
  std::vector<Index> named;
  for (Ranking& ranking : nearest_people(templates(), faces, std::max(nearest, kRanked))) {
    const Index face = std::ssize(alone);
    alone.push_back(is_too_poor(photo.faces[face]) ? Match{std::move(ranking), 1, Unknown::kTooPoor}
                                                   : judge(faces.row(face), std::move(ranking)));
    if (!alone.back().unknown) named.push_back(face);
  }
  if (alone.size() == 1) return alone;

  // A name goes to the most similar face that also stands out from the others in its photo.
  const auto best = [&](Index face) { return alone[face].nearest.front(); };
  std::ranges::stable_sort(named, std::greater(),
                           [&](Index face) { return best(face).similarity; });
  std::vector<Match> matches = alone;
  std::set<int> taken;
  for (const Index face : named) {
    const int person = best(face).person;
    if (taken.contains(person)) {
      matches[face].unknown = Unknown::kNameTaken;
      continue;
    }
    std::vector<Index> mates;
    for (Index other = 0; other < faces.rows(); ++other) {
      const bool may_be_them = !alone[other].unknown && best(other).person == person;
      if (!may_be_them && alone[other].unknown != Unknown::kTooPoor) mates.push_back(other);
    }
    matches[face] =
        judge(faces.row(face), alone[face].nearest, faces(mates, Eigen::placeholders::all));
    if (!matches[face].unknown) taken.insert(person);
  }
  return matches;
}

}  // namespace facespan
