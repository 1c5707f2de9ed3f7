#include "facespan/face/match/matcher.h"

#include "facespan/face/describe/quality.h"

namespace facespan {
namespace {

// Only the nearest count. Those by angle are among so many of a ranking.
constexpr Index kMostRivals = 4;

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
  // The rule counts on the nearest rivals. Without them, each person gets an equal share of the
  // rate.
  const Index all = people.templates.rows() + people.unlisted;
  MatchRule rule = people.unlisted > 0 && people.templates.rows() <= kMostRivals
                       ? MatchRule::for_pairs(calibration, rate / std::max<Index>(all, 4), all)
                       : MatchRule::for_naming(calibration, rate, all);
  return {people, calibration, std::move(rule)};
}

Matcher Matcher::for_pairs(const KnownPeople& people, const Calibration& calibration, double rate) {
  MatchRule rule = MatchRule::for_pairs(calibration, rate, people.templates.rows());
  return {people, calibration, std::move(rule)};
}

Matrix Matcher::rivals_of(int person, const Probe& face,
                          std::span<const Resemblance> ranking) const {
  Matrix rivals;
  for (const Resemblance& other : without(person, ranking) | std::views::take(kMostRivals)) {
    if (!other.is_ruled_out) append(rivals, people_.template_for(other.person, face));
  }
  if (people_.bystanders.empty()) return rivals;
  for (const auto bystander : people_.bystanders[person].rowwise()) {
    if (!copy_rule_.matches(bystander, people_.templates.row(person))) append(rivals, bystander);
  }
  return rivals;
}

PairScore Matcher::compare(const Probe& face, int person, std::span<const Resemblance> ranking,
                           MatrixView mates) const {
  Matrix rivals = rivals_of(person, face, ranking);
  for (const auto mate : mates.rowwise()) append(rivals, mate);
  return rule_.compare(face.embedding, people_.template_for(person, face), rivals);
}

bool Matcher::look_like_one(int person, int other, std::span<const Resemblance> ranking) const {
  const Probe first{people_.templates.row(person)};
  const auto second = people_.templates.row(other);
  return !people_.distinct.contains({person, other}) && rule_.matches(first.embedding, second) &&
         rule_.compare(first.embedding, second, rivals_of(person, first, without(other, ranking)))
             .passes();
}

bool Matcher::has_look_of(int person, int other, const Probe& face) const {
  if (people_.looks.empty() || people_.looks[person].means().rows() < 2) return false;
  const Looks& looks = people_.looks[person];
  const Probe look{looks.means().row(looks.nearest_to(face.embedding))};
  if (!copy_rule_.matches(look.embedding, people_.template_for(other, look))) return false;
  const Vector similarities = look.embedding * looks.means().transpose();
  return 2 * (similarities.array() < rule_.least_threshold()).count() >= similarities.size();
}

// One photo under the wrong name would otherwise be its true owner's rival in all their others.
Ranking Matcher::past_mistakes(Ranking ranking, const Probe& face) const {
  if (ranking.size() < 2 || ranking[1].is_ruled_out ||
      ranking[1].similarity < rule_.least_threshold())
    return ranking;
  const bool first_errs = has_look_of(ranking[0].person, ranking[1].person, face);
  if (first_errs == has_look_of(ranking[1].person, ranking[0].person, face)) return ranking;
  ranking[first_errs ? 0 : 1].is_ruled_out = true;
  std::ranges::stable_partition(ranking, std::logical_not(), &Resemblance::is_ruled_out);
  return ranking;
}

Match Matcher::judge(const Probe& face, Ranking ranking, MatrixView mates) const {
  ranking = past_mistakes(std::move(ranking), face);
  const auto [person, similarity, is_ruled_out] = ranking.front();
  if (is_ruled_out) return {std::move(ranking), 1, Unknown::kNoMatch};
  const bool has_alias =
      ranking.size() > 1 && !ranking[1].is_ruled_out &&
      distance_at(similarity) >= kClearLead * distance_at(ranking[1].similarity) &&
      look_like_one(person, ranking[1].person, ranking);
  const float threshold =
      compare(face, person, std::span(ranking).subspan(has_alias ? 2 : 1), mates).threshold;

  Match match{std::move(ranking), threshold};
  if (similarity < match.threshold) {
    match.unknown = Unknown::kNoMatch;
  } else if (has_alias) {
    match.unknown = Unknown::kTwoNames;
  }
  return match;
}

std::vector<Match> Matcher::match(const PhotoFaces& photo, const When& taken, Index nearest) const {
  const Matrix& faces = photo.embeddings;
  std::vector<Match> alone;
  std::vector<Index> named;
  for (Ranking& ranking : people_.rank(faces, std::vector(faces.rows(), taken), nearest)) {
    const Index face = std::ssize(alone);
    alone.push_back(is_too_poor(photo.faces[face])
                        ? Match{std::move(ranking), 1, Unknown::kTooPoor}
                        : judge({faces.row(face), taken}, std::move(ranking)));
    if (!alone.back().unknown) named.push_back(face);
  }
  if (alone.size() == 1) return alone;

  // A name goes to the most similar face that also stands out from the others in its photo.
  const auto best = [&](Index face) { return alone[face].nearest.front(); };
  std::ranges::stable_sort(named, std::greater(),
                           [&](Index face) { return best(face).similarity; });
  std::vector<Match> matches = alone;
  std::set<int> given;
  for (const Index face : named) {
    const int person = best(face).person;
    if (given.contains(person)) {
      matches[face].unknown = Unknown::kNameTaken;
      continue;
    }
    std::vector<Index> mates;
    for (Index other = 0; other < faces.rows(); ++other) {
      const bool may_be_them = !alone[other].unknown && best(other).person == person;
      if (!may_be_them && alone[other].unknown != Unknown::kTooPoor) mates.push_back(other);
    }
    matches[face] = judge({faces.row(face), taken}, alone[face].nearest,
                          faces(mates, Eigen::placeholders::all));
    if (!matches[face].unknown) given.insert(person);
  }
  return matches;
}

}  // namespace facespan
