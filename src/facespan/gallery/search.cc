#include "facespan/gallery/search.h"

#include <set>

#include "facespan/face/portraits.h"
#include "facespan/gallery/records.h"

namespace facespan {
namespace {

constexpr double kUsualRate = 0.001;
constexpr double kMostFalseHits = 10;
constexpr double kAskingRate = 0.003;  // A wrong question costs a key, and a missed face more.

// The gallery's people, as faces are compared with them.
struct Likenesses {
  std::vector<std::string> names;
  Portraits portraits;

  // It never holds all their faces.
  static Likenesses of(const Gallery& gallery, const Stretch& stretch) {
    std::vector<std::string> names;
    std::vector<Vector> sums;
    std::vector<float> counts;
    for (Sql query(gallery, "SELECT name, vector FROM faces JOIN " + kEmbeddings +
                                " ON face = id WHERE name_key IS NOT NULL ORDER BY name_key");
         query.executeStep();) {
      if (names.empty() || names.back() != query.text(0)) {
        names.push_back(query.text(0));
        sums.emplace_back(Vector::Zero(query.floats(1).size()));
        counts.push_back(0);
      }
      sums.back() += query.floats(1);
      ++counts.back();
    }
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i] /= counts[i];
    return {std::move(names), Portraits(stacked(sums), stretch)};
  }

  // For each row of `embeddings`, the person most like it of those whom its label does not refuse.
  // With none such, the similarity is minus infinity.
  std::vector<Resemblance> nearest(MatrixView embeddings, std::span<const Label> labels) const {
    Index most_refused = 0;
    for (const Label& label : labels)
      most_refused = std::max(most_refused, std::ssize(label.refused));
    std::vector<Resemblance> found;
    for (const Ranking& ranking : portraits.nearest(embeddings, most_refused + 1)) {
      const Label& label = labels[found.size()];
      const auto best = std::ranges::find_if(
          ranking, [&](const Resemblance& one) { return !label.refuses(names[one.person]); });
      found.push_back(best == ranking.end() ? Resemblance{-1, -INFINITY} : *best);
    }
    return found;
  }
};

Found limits_of(const Gallery& gallery, const Calibration& calibration,
                const FindOptions& options) {
  Found found{.searched = *Sql(gallery, "SELECT count(*) FROM faces").first()};
  found.false_match_rate = options.false_match_rate.value_or(
      std::min(kUsualRate, kMostFalseHits / std::max<double>(found.searched, 1)));
  validate_false_match_rate(found.false_match_rate);
  found.threshold = calibration.pair_threshold(found.false_match_rate);
  return found;
}

// The faces whose similarity to `mean` reaches the threshold, and those of `always` (which is
// sorted), best first, unless their files are gone or they were called no face.
std::vector<Hit> resembling(const Gallery& gallery, VectorView mean, const Stretch& stretch,
                            float threshold, std::span<const FaceId> always = {}) {
  const float squared_length = mean.squaredNorm();
  std::vector<FaceId> ids;
  std::vector<float> similarities;
  for (Sql query(gallery, "SELECT * FROM " + kEmbeddings); query.executeStep();) {
    const auto embedding = query.floats(1);
    if (embedding.size() != mean.size()) {
      throw InputError("the gallery {} is damaged: its embeddings differ in length",
                       gallery.path());
    }
    const float similarity = stretch.apply(embedding.dot(mean), squared_length);
    if (similarity < threshold && !std::ranges::binary_search(always, query.integer(0))) continue;
    ids.push_back(query.integer(0));
    similarities.push_back(similarity);
  }
  std::vector<Hit> hits;
  for (StoredFace& face : gallery.faces(ids))
    hits.push_back({std::move(face), similarities[hits.size()]});
  std::erase_if(hits, [](const Hit& hit) {
    return hit.face.paths.empty() || hit.face.label.state == FaceState::kNotAFace;
  });
  std::ranges::stable_sort(hits, std::greater(), &Hit::similarity);
  return hits;
}

// A person is in a photo once: as the face with their name if there is one, or else as the best.
void keep_one_per_photo(std::vector<Hit>& hits, std::span<const FaceId> named = {}) {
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

std::vector<FaceId> ids_of(std::span<const Hit> hits) {
  std::vector<FaceId> ids(hits.size());
  std::ranges::transform(hits, ids.begin(), [](const Hit& hit) { return hit.face.id; });
  return ids;
}

// Drops the hits for which `unwanted(hit, its embedding)` holds.
void sift(const Gallery& gallery, std::vector<Hit>& hits,
          const std::function<bool(const Hit&, VectorView)>& unwanted) {
  const Matrix embeddings = embeddings_of(gallery, ids_of(hits));
  std::vector<Hit> kept;
  for (Index row = 0; row < embeddings.rows(); ++row) {
    if (!unwanted(hits[row], embeddings.row(row))) kept.push_back(std::move(hits[row]));
  }
  hits = std::move(kept);
}

// A few photos show little of how a person can look. So the clear hits that reach `sure` join the
// named ones in a second likeness, and each hit keeps the better of its two scores.
void score_again(const Gallery& gallery, std::vector<Hit>& hits, const Stretch& stretch,
                 float sure) {
  const Matrix embeddings = embeddings_of(gallery, ids_of(hits));
  std::vector<Index> trusted;
  for (Index row = 0; row < std::ssize(hits); ++row) {
    const auto& [face, similarity] = hits[row];
    if (face.label.name || (similarity >= sure && face.clarity >= kClearEnough))
      trusted.push_back(row);
  }
  if (trusted.empty()) return;
  const Vector mean = embeddings(trusted, Eigen::placeholders::all).colwise().mean();
  const float squared_length = mean.squaredNorm();
  for (Index row = 0; row < std::ssize(hits); ++row) {
    hits[row].similarity = std::max(hits[row].similarity,
                                    stretch.apply(embeddings.row(row).dot(mean), squared_length));
  }
  std::ranges::stable_sort(hits, std::greater(), &Hit::similarity);
}

}  // namespace

Found find_person(const Gallery& gallery, const std::string& name, const Calibration& calibration,
                  const FindOptions& options) {
  const Snapshot snapshot(gallery);
  const std::string spelling = gallery.person(name).name;
  Found found = limits_of(gallery, calibration, options);
  const auto people = Likenesses::of(gallery, calibration.stretch);
  const Index person = std::ranges::find(people.names, spelling) - people.names.begin();
  if (person == people.portraits.size()) {
    throw InputError(
        "no face of {} has an embedding; run 'facespan reembed' with their photos in "
        "reach",
        spelling);
  }
  const std::vector<FaceId> named = gallery.faces_of(name);
  const double rate = found.false_match_rate;
  found.hits =
      resembling(gallery, people.portraits.means().row(person), calibration.stretch,
                 calibration.pair_threshold(std::min(30 * rate, std::max(rate, 0.03))), named);
  sift(gallery, found.hits, [&](const Hit& hit, VectorView embedding) {
    const Label& label = hit.face.label;
    if (label.name) return label.name != spelling;
    return label.refuses(spelling) ||
           people.nearest(embedding, {&label, 1}).front().person != person;
  });
  score_again(gallery, found.hits, calibration.stretch, calibration.pair_threshold(rate / 10));
  std::erase_if(found.hits, [&](const Hit& hit) {
    return !hit.face.label.name && hit.similarity < found.threshold;
  });
  keep_one_per_photo(found.hits, named);
  return found;
}

Found find_face(const Gallery& gallery, VectorView embedding, const Calibration& calibration,
                const FindOptions& options) {
  const Snapshot snapshot(gallery);
  Found found = limits_of(gallery, calibration, options);
  found.hits = resembling(gallery, embedding, calibration.stretch, found.threshold);
  keep_one_per_photo(found.hits);
  return found;
}

Found suggest(const Gallery& gallery, const std::string& name, const Calibration& calibration) {
  const Snapshot snapshot(gallery);
  Found found = find_person(gallery, name, calibration, {kAskingRate});
  std::erase_if(found.hits, [](const Hit& hit) {
    return hit.face.label.name || hit.face.label.state != FaceState::kShown;
  });
  std::vector<FaceId> clear_refusals;
  for (const StoredFace& face : gallery.faces(faces_refusing(gallery, name))) {
    if (face.clarity >= kClearEnough) clear_refusals.push_back(face.id);
  }
  const Matrix refused = embeddings_of(gallery, clear_refusals);
  if (refused.size() == 0) return found;
  sift(gallery, found.hits, [&](const Hit& hit, VectorView embedding) {
    return (refused * embedding.transpose()).maxCoeff() > hit.similarity;
  });
  return found;
}

std::vector<Person> people_to_ask_about(const Gallery& gallery, const Calibration& calibration) {
  const Snapshot snapshot(gallery);
  const auto likenesses = Likenesses::of(gallery, calibration.stretch);
  if (likenesses.names.empty()) return {};
  const float threshold = calibration.pair_threshold(kAskingRate);
  std::map<std::string, std::int64_t> counts;
  Sql query(gallery, "SELECT vector, " + kLabelColumns + " FROM faces JOIN " + kEmbeddings +
                         " ON face = id WHERE name_key IS NULL AND state = 0");
  Matrix batch(256, likenesses.portraits.means().cols());  // Enough rows for one product to pay.
  for (bool more = true; more;) {
    std::vector<Label> labels;
    while (std::ssize(labels) < batch.rows()) {
      more = query.executeStep();
      if (!more) break;
      batch.row(std::ssize(labels)) = query.floats(0);
      labels.push_back(label_in(query, 1));
    }
    for (const auto& [person, similarity] :
         likenesses.nearest(batch.topRows(std::ssize(labels)), labels)) {
      if (similarity >= threshold) ++counts[likenesses.names[person]];
    }
  }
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
  const Vector likeness = embeddings.colwise().sum() * embeddings.transpose();
  std::vector<std::pair<float, FaceId>> ranked(ids.size());
  for (std::size_t i = 0; i < ids.size(); ++i) ranked[i] = {likeness(i), ids[i]};
  std::ranges::sort(ranked);
  std::ranges::copy(ranked | std::views::values, ids.begin());
  return ids;
}

std::vector<std::optional<std::string>> likely_names(const Gallery& gallery,
                                                     std::span<const std::vector<FaceId>> groups,
                                                     const Calibration& calibration) {
  const Snapshot snapshot(gallery);
  const auto people = Likenesses::of(gallery, calibration.stretch);
  std::vector<std::optional<std::string>> names(groups.size());
  if (people.names.empty()) return names;
  const float threshold = calibration.pair_threshold(kUsualRate / std::ssize(people.names));
  for (std::size_t i = 0; i < groups.size(); ++i) {
    const Matrix embeddings = embeddings_of(gallery, groups[i]);
    if (embeddings.size() == 0) continue;
    const Label label = gallery.face(groups[i].front()).label;
    const auto [person, similarity] =
        people.nearest(embeddings.colwise().mean(), {&label, 1}).front();
    if (similarity >= threshold) names[i] = people.names[person];
  }
  return names;
}

}  // namespace facespan
