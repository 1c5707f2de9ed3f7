#include "facespan/gallery/search/search.h"

#include <set>

#include "facespan/core/advice.h"
#include "facespan/face/describe/quality.h"
#include "facespan/gallery/search/enrolled_people.h"
#include "facespan/gallery/store/embeddings.h"
#include "facespan/gallery/store/faces.h"
#include "facespan/gallery/store/labels.h"

namespace facespan {
namespace {

constexpr double kMostFalseHits = 10;
constexpr double kAskingRate = 0.003;  // A wrong question costs a key, and a missed face more.

// For each row of `embeddings`, the nearest people of those whom its label does not refuse.
std::vector<Ranking> candidates(const std::vector<std::string>& names, const Matcher& matcher,
                                MatrixView embeddings, std::span<const Label> labels) {
  Index most_refused = 0;
  for (const Label& label : labels)
    most_refused = std::max(most_refused, std::ssize(label.refused));
  std::vector<Ranking> rankings =
      nearest_people(matcher.templates(), embeddings, Matcher::kRanked + most_refused);
  for (std::size_t i = 0; i < rankings.size(); ++i) {
    std::erase_if(rankings[i],
                  [&](const Resemblance& one) { return labels[i].refuses(names[one.person]); });
  }
  return rankings;
}

// Whether the face passes for the first of its ranking, under that name or another of theirs.
bool passes(const Matcher& matcher, VectorView face, const Ranking& ranking) {
  return !ranking.empty() && ranking.front().similarity >= matcher.rule().least_threshold() &&
         matcher.judge(face, ranking).unknown != Unknown::kNoMatch;
}

Found limits_of(const Gallery& gallery, std::optional<double> rate) {
  Found found{.searched = count_faces(gallery)};
  found.false_match_rate =
      rate.value_or(std::min(kUsualPairRate, kMostFalseHits / std::max<double>(found.searched, 1)));
  validate_false_match_rate(found.false_match_rate);
  return found;
}

// The faces that are at least so similar to `sought` and not too poor, and those of `always` (which
// is sorted).
std::vector<StoredFace> resembling(const Gallery& gallery, VectorView sought, float least,
                                   std::span<const FaceId> always = {}) {
  std::vector<FaceId> ids;
  for_each_embedding(gallery, sought.size(), [&](FaceId face, VectorView embedding) {
    if (embedding.dot(sought) >= least || std::ranges::binary_search(always, face))
      ids.push_back(face);
  });
  std::vector<StoredFace> faces = gallery.faces(ids);
  std::erase_if(faces, [&](const StoredFace& face) {
    return is_too_poor(face.face) && !std::ranges::binary_search(always, face.id);
  });
  return faces;
}

bool cannot_be_shown(const Hit& hit) {
  return hit.face.paths.empty() || hit.face.label.state == FaceState::kNotAFace;
}

bool has_name(const Hit& hit) { return hit.face.label.name.has_value(); }

// Best first. A person is in a photo once: as the face with their name if there is one, or else as
// the best.
void rank_one_per_photo(std::vector<Hit>& hits, std::span<const FaceId> named = {}) {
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

Matrix embeddings_of(const Gallery& gallery, std::span<const StoredFace> faces) {
  std::vector<FaceId> ids(faces.size());
  std::ranges::transform(faces, ids.begin(), &StoredFace::id);
  return embeddings_of(gallery, ids);
}

// A face that may be the person's.
struct Candidate {
  StoredFace face;
  Vector embedding;
  Ranking ranking;
  PairScore best{.threshold = INFINITY};
};

// The faces with the name, and the unnamed ones that are nearer to them than to anyone else.
std::vector<Candidate> candidates_for(const Gallery& gallery, const std::vector<std::string>& names,
                                      const Matcher& matcher, int person, float least,
                                      std::span<const FaceId> named) {
  std::vector<StoredFace> faces =
      resembling(gallery, matcher.templates().row(person), least, named);
  std::erase_if(faces, [&](const StoredFace& face) {
    return face.label.name ? face.label.name != names[person] : face.label.refuses(names[person]);
  });
  std::vector<Label> labels(faces.size());
  std::ranges::transform(faces, labels.begin(), &StoredFace::label);
  const Matrix embeddings = embeddings_of(gallery, faces);
  const std::vector<Ranking> rankings = candidates(names, matcher, embeddings, labels);
  std::vector<Candidate> found;
  for (Index row = 0; row < std::ssize(faces); ++row) {
    if (!labels[row].name && rankings[row].front().person != person) continue;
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

enum class Rivals { kHeeded, kIgnored };

// The faces with the name, and the unnamed ones that pass for the person.
std::vector<Hit> hits_for(const Gallery& gallery, const std::string& name,
                          const Calibration& calibration, double rate, Rivals rivals) {
  const Snapshot snapshot(gallery);
  const std::string spelling = gallery.person(name).name;
  auto people = EnrolledPeople::of(gallery);
  std::optional<int> person = people.number_of(name);
  if (!person) {
    throw InputError(
        "no face of {} can be compared; enrol a clearer photo, or if the encoder has changed, run "
        "{} with their photos in reach",
        spelling, task_text("reembed"));
  }
  if (rivals == Rivals::kIgnored) {
    people = {{spelling}, {people.known.templates.row(*person)}};
    person = 0;
  }
  const Matcher matcher = Matcher::for_pairs(std::move(people.known), calibration, rate);
  const Vector first_template = matcher.templates().row(*person);
  const std::vector<FaceId> named = gallery.faces_of(name);

  const auto net = MatchRule::for_pairs(calibration, std::min(30 * rate, std::max(rate, 0.03)));
  std::vector<Candidate> faces =
      candidates_for(gallery, people.names, matcher, *person, net.least_threshold(), named);
  compare_with(first_template, matcher, *person, faces);

  // A few photos show little of how a person can look. So the clear faces that are surely theirs
  // join the named ones in a second template.
  const auto sure = MatchRule::for_pairs(calibration, rate / 10);
  std::vector<Vector> trusted;
  for (const auto& [stored, embedding, ranking, best] : faces) {
    const bool is_sure = stored.face.quality.score >= kClearEnough && best.passes() &&
                         sure.matches(embedding, first_template);
    if (stored.label.name ? !is_too_poor(stored.face) : is_sure) trusted.push_back(embedding);
  }
  if (!trusted.empty()) {
    compare_with(template_of(stacked(trusted).colwise().mean()), matcher, *person, faces);
  }

  std::vector<Hit> hits;
  for (Candidate& one : faces) {
    if (!one.face.label.name && !one.best.passes()) continue;
    hits.push_back({std::move(one.face), one.best.similarity, one.best.threshold});
  }
  return hits;
}

}  // namespace

Found find_person(const Gallery& gallery, const std::string& name, const Calibration& calibration,
                  std::optional<double> rate) {
  const Snapshot snapshot(gallery);
  Found found = limits_of(gallery, rate);
  found.hits = hits_for(gallery, name, calibration, found.false_match_rate, Rivals::kHeeded);
  std::erase_if(found.hits, cannot_be_shown);
  rank_one_per_photo(found.hits, gallery.faces_of(name));
  return found;
}

std::vector<Hit> unnamed_faces_of(const Gallery& gallery, const std::string& name,
                                  const Calibration& calibration, double rate) {
  std::vector<Hit> hits = hits_for(gallery, name, calibration, rate, Rivals::kHeeded);
  rank_one_per_photo(hits, gallery.faces_of(name));
  std::erase_if(hits, has_name);
  return hits;
}

std::vector<Hit> unnamed_faces_like(const Gallery& gallery, const std::string& name,
                                    const Calibration& calibration, double rate) {
  std::vector<Hit> hits = hits_for(gallery, name, calibration, rate, Rivals::kIgnored);
  std::erase_if(hits, has_name);
  std::ranges::stable_sort(hits, std::greater(), &Hit::similarity);
  return hits;
}

Found find_face(const Gallery& gallery, const EmbeddedFace& sought, const Calibration& calibration,
                std::optional<double> rate) {
  const Snapshot snapshot(gallery);
  Found found = limits_of(gallery, rate);
  if (is_too_poor(sought.face)) return found;
  const auto rule = MatchRule::for_pairs(calibration, found.false_match_rate);
  std::vector<StoredFace> faces = resembling(gallery, sought.embedding, rule.least_threshold());
  const Matrix embeddings = embeddings_of(gallery, faces);
  for (Index row = 0; row < std::ssize(faces); ++row) {
    const PairScore comparison = rule.compare(embeddings.row(row), sought.embedding);
    if (!comparison.passes()) continue;
    found.hits.push_back({std::move(faces[row]), comparison.similarity, comparison.threshold});
  }
  std::erase_if(found.hits, cannot_be_shown);
  rank_one_per_photo(found.hits);
  return found;
}

Found suggest(const Gallery& gallery, const std::string& name, const Calibration& calibration) {
  const Snapshot snapshot(gallery);
  if (!can_be_compared(gallery, gallery.person(name).name)) return {};
  Found found = find_person(gallery, name, calibration, kAskingRate);
  std::erase_if(found.hits, [](const Hit& hit) {
    return hit.face.label.name || hit.face.label.state != FaceState::kShown;
  });
  std::vector<StoredFace> refusals = gallery.faces(faces_refusing(gallery, name));
  std::erase_if(refusals,
                [](const StoredFace& stored) { return stored.face.quality.score < kClearEnough; });
  const Matrix refused = embeddings_of(gallery, refusals);
  if (refused.size() == 0) return found;
  std::erase_if(found.hits, [&](const Hit& hit) {
    const Matrix embedding = embeddings_of(gallery, {&hit.face.id, 1});
    return (refused * embedding.transpose()).maxCoeff() > hit.similarity;
  });
  return found;
}

std::vector<Person> people_to_ask_about(const Gallery& gallery, const Calibration& calibration) {
  const Snapshot snapshot(gallery);
  EnrolledPeople enrolled = EnrolledPeople::of(gallery);
  const std::vector<std::string>& names = enrolled.names;
  if (names.empty()) return {};
  const Matcher matcher = Matcher::for_pairs(std::move(enrolled.known), calibration, kAskingRate);
  std::map<std::string, std::int64_t> counts;
  Matrix batch(256, matcher.templates().cols());  // Enough rows for one product to pay.
  std::vector<Label> labels;
  const auto count_batch = [&] {
    Index row = 0;
    for (const Ranking& ranking :
         candidates(names, matcher, batch.topRows(std::ssize(labels)), labels)) {
      if (passes(matcher, batch.row(row++), ranking)) ++counts[names[ranking.front().person]];
    }
    labels.clear();
  };
  for_each_unnamed_embedding(gallery, batch.cols(), [&](const Label& label, VectorView embedding) {
    batch.row(std::ssize(labels)) = embedding;
    labels.push_back(label);
    if (std::ssize(labels) == batch.rows()) count_batch();
  });
  count_batch();
  std::vector<Person> people = gallery.people();
  for (Person& person : people) person.faces = counts[person.name];
  std::erase_if(people, [](const Person& person) { return person.faces == 0 || person.hidden; });
  std::ranges::stable_sort(people, std::greater(), &Person::faces);
  return people;
}

std::vector<FaceId> least_likely_first(const Gallery& gallery, const std::string& name) {
  const Snapshot snapshot(gallery);
  std::vector<FaceId> ids = gallery.faces_of(gallery.person(name).name);
  const Matrix embeddings = embeddings_of(gallery, ids);
  const Vector similarity = embeddings.colwise().sum() * embeddings.transpose();
  std::vector<std::pair<float, FaceId>> ranked(ids.size());
  for (std::size_t i = 0; i < ids.size(); ++i) ranked[i] = {similarity(i), ids[i]};
  std::ranges::sort(ranked);
  std::ranges::copy(ranked | std::views::values, ids.begin());
  return ids;
}

std::vector<std::optional<std::string>> likely_names(const Gallery& gallery,
                                                     std::span<const std::vector<FaceId>> groups,
                                                     const Calibration& calibration) {
  const Snapshot snapshot(gallery);
  auto [names, known] = EnrolledPeople::of(gallery);
  std::vector<std::optional<std::string>> likely(groups.size());
  if (names.empty()) return likely;
  const Matcher matcher = Matcher::for_naming(std::move(known), calibration, kUsualNamingRate / 10);
  for (std::size_t i = 0; i < groups.size(); ++i) {
    if (groups[i].empty()) continue;
    const Matrix embeddings = embeddings_of(gallery, groups[i]);
    const StoredFace clearest = gallery.face(groups[i].front());
    if (embeddings.size() == 0 || is_too_poor(clearest.face)) continue;
    const Vector mean = embeddings.colwise().mean();
    const Ranking ranking = candidates(names, matcher, mean, {&clearest.label, 1}).front();
    if (passes(matcher, mean, ranking)) likely[i] = names[ranking.front().person];
  }
  return likely;
}

}  // namespace facespan
