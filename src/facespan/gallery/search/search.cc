#include "facespan/gallery/search/search.h"

#include <set>

#include "facespan/core/advice.h"
#include "facespan/face/describe/quality.h"
#include "facespan/gallery/search/hits.h"
#include "facespan/gallery/search/long_shots.h"
#include "facespan/gallery/store/embeddings.h"
#include "facespan/gallery/store/faces.h"
#include "facespan/gallery/store/labels.h"

namespace facespan {
namespace {

constexpr double kMostFalseHits = 10;

// What is erased for good is erased along a chain only at a rate that is so many times lower.
constexpr double kChainCaution = 30;

// A group is judged by so many of its clearest faces.
constexpr std::size_t kFacesToGoBy = 20;

Found limits_of(const Gallery& gallery, std::optional<double> rate) {
  Found found{.searched = count_faces(gallery)};
  found.false_match_rate =
      rate.value_or(std::min(kUsualPairRate, kMostFalseHits / std::max<double>(found.searched, 1)));
  validate_false_match_rate(found.false_match_rate);
  return found;
}

bool cannot_be_shown(const Hit& hit) {
  return hit.face.paths.empty() || hit.face.label.state == FaceState::kNotAFace;
}

int number_to_search_by(const GallerySearch& search, const std::string& name) {
  const std::string spelling = search.gallery.person(name).name;
  if (const std::optional<int> person = search.people.number_of(name)) return *person;
  throw InputError(
      "no face of {} can be compared; enrol a clearer photo, or if the encoder has changed, run "
      "{} with their photos in reach",
      spelling, task_text("reembed"));
}

Found found_of(const Gallery& gallery, const std::string& name, std::vector<Hit> hits,
               Found limits) {
  std::erase_if(hits, cannot_be_shown);
  rank_one_per_photo(hits, gallery.faces_of(name));
  limits.hits = std::move(hits);
  return limits;
}

std::vector<Hit> joined(std::vector<Hit> hits, std::vector<Hit> more) {
  std::ranges::move(more, std::back_inserter(hits));
  return hits;
}

// Those of the unnamed faces that are worth asking about, the most useful question first.
Found questions_among(const Gallery& gallery, const std::string& name, std::vector<Hit> hits,
                      const Found& limits) {
  const Refusals refusals(gallery, name);
  std::erase_if(hits, [&](const Hit& hit) {
    return hit.face.label.state != FaceState::kShown ||
           shares_photo_with(gallery, hit.face.id, name) ||
           refusals.rule_out(hit.face.id, hit.similarity);
  });
  Found found = found_of(gallery, name, std::move(hits), limits);
  std::ranges::stable_sort(found.hits, std::greater(), &Hit::settles);
  return found;
}

bool may_be_offered(const Gallery& gallery, const std::string& name,
                    std::span<const FaceId> group) {
  const std::vector<FaceId> listed = faces_refusing(gallery, name);
  const std::set<FaceId> refusing(listed.begin(), listed.end());
  return !gallery.person(name).hidden &&
         std::ranges::none_of(group, [&](FaceId face) { return refusing.contains(face); });
}

}  // namespace

Found GallerySearch::find_person(const std::string& name, std::optional<double> rate) const {
  const Snapshot snapshot(gallery);
  const Found limits = limits_of(gallery, rate);
  const HitFinder finder(*this, limits.false_match_rate);
  const int person = number_to_search_by(*this, name);
  return found_of(gallery, name,
                  joined(finder.named_hits_of(person), finder.unnamed_hits_of(person)), limits);
}

std::map<std::string, Found> GallerySearch::find_everyone(std::optional<double> rate) const {
  const Snapshot snapshot(gallery);
  const Found limits = limits_of(gallery, rate);
  const HitFinder finder(*this, limits.false_match_rate);
  std::map<std::string, Found> found;
  finder.for_each_person([&](int person, std::vector<Hit> hits) {
    const std::string& name = people.names[person];
    found[name] =
        found_of(gallery, name, joined(finder.named_hits_of(person), std::move(hits)), limits);
  });
  return found;
}

std::vector<Hit> GallerySearch::unnamed_faces_of(const std::string& name, double rate) const {
  const Snapshot snapshot(gallery);
  const int person = number_to_search_by(*this, name);
  std::vector<Hit> hits = HitFinder(*this, rate).unnamed_hits_of(person);
  std::erase_if(hits, std::mem_fn(&Hit::is_chained));
  std::set<FaceId> listed;
  for (const Hit& hit : hits) listed.insert(hit.face.id);
  for (Hit& hit : HitFinder(*this, rate / kChainCaution).unnamed_hits_of(person)) {
    if (!listed.contains(hit.face.id)) hits.push_back(std::move(hit));
  }
  std::erase_if(hits,
                [&](const Hit& hit) { return shares_photo_with(gallery, hit.face.id, name); });
  rank_one_per_photo(hits);
  return hits;
}

std::vector<Hit> GallerySearch::unnamed_faces_like(const std::string& name, double rate) const {
  const Snapshot snapshot(gallery);
  const int person = number_to_search_by(*this, name);
  EnrolledPeople alone{{people.names[person]}, {people.known.templates.row(person)}};
  // Without their birth, as a wrong date must not hide a face from whoever forgets them.
  alone.known.looks = {Looks(people.known.looks[person].means(), {}, {})};
  const Calibration lenient = calibration.lenient();
  const GallerySearch search{gallery, alone, lenient};
  std::vector<Hit> hits = HitFinder(search, rate).unnamed_hits_of(0);
  std::ranges::stable_sort(hits, std::greater(), &Hit::similarity);
  return hits;
}

Found GallerySearch::find_face(const EmbeddedFace& sought, const std::optional<std::string>& person,
                               std::optional<double> rate) const {
  const Snapshot snapshot(gallery);
  if (is_too_poor(sought.face)) return limits_of(gallery, rate);
  Found found = person ? find_person(*person, rate) : limits_of(gallery, rate);
  std::set<FaceId> listed;
  for (Hit& hit : found.hits) {
    listed.insert(hit.face.id);
    hit.similarity =
        std::min(embeddings_of(gallery, {&hit.face.id, 1}).row(0).dot(sought.embedding), 1.0F);
  }

  const auto rule = MatchRule::for_pairs(calibration, found.false_match_rate);
  std::vector<StoredFace> faces =
      gallery.faces(faces_near(gallery, sought.embedding, rule.least_threshold()));
  const Matrix embeddings = embeddings_of(gallery, faces);
  for (Index row = 0; row < std::ssize(faces); ++row) {
    if (listed.contains(faces[row].id) || is_too_poor(faces[row].face)) continue;
    const PairScore comparison = rule.compare(embeddings.row(row), sought.embedding);
    if (!comparison.passes()) continue;
    found.hits.push_back({std::move(faces[row]), comparison.similarity, comparison.threshold});
  }
  std::erase_if(found.hits, cannot_be_shown);
  rank_one_per_photo(found.hits, std::vector(listed.begin(), listed.end()));
  return found;
}

Found GallerySearch::suggest(const std::string& name, double rate) const {
  const Snapshot snapshot(gallery);
  const std::optional<int> person = people.number_of(gallery.person(name).name);
  if (!person) return {};
  return questions_among(gallery, name, HitFinder(*this, rate).unnamed_hits_of(*person),
                         limits_of(gallery, rate));
}

Found GallerySearch::next_questions(const std::string& name) const {
  const Snapshot snapshot(gallery);
  Found found = suggest(name, kAskingRate);
  std::set<MediaId> asked;
  for (const Hit& hit : found.hits) asked.insert(hit.face.media);
  std::map<std::string, std::vector<Hit>> more = long_shots(*this);
  for (Hit& hit : more[gallery.person(name).name]) {
    if (!asked.contains(hit.face.media)) found.hits.push_back(std::move(hit));
  }
  return found;
}

std::map<std::string, Found> GallerySearch::suggest_for_everyone(double rate) const {
  const Snapshot snapshot(gallery);
  const Found limits = limits_of(gallery, rate);
  std::map<std::string, Found> all;
  HitFinder(*this, rate).for_each_person([&](int person, std::vector<Hit> hits) {
    const std::string& name = people.names[person];
    if (!hits.empty() && !gallery.person(name).hidden)
      all[name] = questions_among(gallery, name, std::move(hits), limits);
  });
  return all;
}

std::vector<std::optional<std::string>> GallerySearch::likely_names(
    std::span<const std::vector<FaceId>> groups) const {
  const Snapshot snapshot(gallery);
  std::vector<std::optional<std::string>> likely(groups.size());
  if (people.names.empty()) return likely;
  const Matcher matcher = Matcher::for_naming(people.known, calibration, kUsualNamingRate / 10);
  for (std::size_t i = 0; i < groups.size(); ++i) {
    if (groups[i].empty()) continue;
    const Matrix embeddings = embeddings_of(
        gallery, std::span(groups[i]).first(std::min(groups[i].size(), kFacesToGoBy)));
    const StoredFace clearest = gallery.face(groups[i].front());
    if (embeddings.size() == 0 || is_too_poor(clearest.face)) continue;
    const Probe mean{embeddings.colwise().mean(), period_of(clearest.taken)};
    const Ranking ranking = people.known.rank(mean.embedding, {&mean.taken, 1}).front();
    if (ranking.empty()) continue;
    const Match match = matcher.judge(mean, ranking);
    if (match.unknown == Unknown::kNoMatch) continue;
    const std::string& name = people.names[match.nearest.front().person];
    if (may_be_offered(gallery, name, groups[i])) likely[i] = name;
  }
  return likely;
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

}  // namespace facespan
