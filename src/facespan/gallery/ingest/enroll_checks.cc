#include "facespan/gallery/ingest/enroll_checks.h"

#include "facespan/face/describe/quality.h"
#include "facespan/gallery/search/enrolled_people.h"
#include "facespan/gallery/store/embeddings.h"

namespace facespan {
namespace {

// A face is unlike a person's others if this share of strangers would be as like them.
constexpr double kUnlikeRate = 0.1;

// Low, so that a large enrolment does not bury the real mistakes under look-alikes.
constexpr double kMisfiledRate = 0.001;
constexpr double kFalseAliasesInAll = 0.25;

// Each of a person's usable faces, set against the template of their others.
struct OwnFaces {
  std::vector<FaceId> ids;
  Matrix embeddings;
  std::vector<PairScore> with_rest;  // Empty if there is only one.

  OwnFaces(const Gallery& gallery, const std::string& name, const MatchRule& rule)
      : ids(usable_faces_of(gallery, name)), embeddings(embeddings_of(gallery, ids)) {
    if (ids.size() < 2) return;
    const Vector sum = embeddings.colwise().sum();
    for (const auto face : embeddings.rowwise()) {
      with_rest.push_back(rule.compare(face, template_of((sum - face) / (ids.size() - 1.0F))));
    }
  }

  bool mostly_agree() const {
    return 2 * std::ranges::count_if(with_rest, &PairScore::passes) > std::ssize(with_rest);
  }
};

Ranking others_near(const Matcher& matcher, int person, VectorView face) {
  Ranking ranking = nearest_people(matcher.templates(), face, Matcher::kRanked + 1).front();
  std::erase_if(ranking, [&](const Resemblance& one) { return one.person == person; });
  return ranking;
}

void find_misfiled(const Gallery& gallery, const EnrolledPeople& people, const Matcher& matcher,
                   const MatchRule& unlike_rule, int person,
                   const std::map<FaceId, LabelledPhoto>& enrolled, Enrollment& report) {
  const OwnFaces own(gallery, people.names[person], unlike_rule);
  const bool mostly_agree = own.mostly_agree();
  for (Index row = 0; row < std::ssize(own.ids); ++row) {
    const auto photo = enrolled.find(own.ids[row]);
    if (photo == enrolled.end()) continue;
    const auto face = own.embeddings.row(row);
    const Ranking others = others_near(matcher, person, face);
    const float to_own = own.with_rest.empty() ? -1 : own.with_rest[row].similarity;
    if (!others.empty() && others.front().similarity > to_own &&
        matcher.judge(face, others).unknown != Unknown::kNoMatch) {
      report.doubts.push_back({photo->second, people.names[others.front().person]});
    } else if (mostly_agree && !own.with_rest[row].passes()) {
      report.doubts.push_back({photo->second});
    }
  }
}

void find_aliases(const EnrolledPeople& people, const std::set<int>& checked,
                  const Calibration& calibration, Enrollment& report) {
  const Matcher matcher = Matcher::for_naming(
      people.known, calibration, std::min(kUsualNamingRate, kFalseAliasesInAll / checked.size()));
  std::set<std::pair<int, int>> listed;
  for (const int person : checked) {
    const Ranking others = others_near(matcher, person, matcher.templates().row(person));
    if (others.empty()) continue;
    const int other = others.front().person;
    if (matcher.look_like_one(person, other, others) &&
        listed.insert(std::minmax(person, other)).second) {
      report.aliases.push_back({people.names[person], people.names[other]});
    }
  }
}

}  // namespace

void check_enrolled(const Gallery& gallery, const std::map<FaceId, LabelledPhoto>& faces,
                    const Calibration& calibration, Enrollment& report) {
  if (faces.empty()) return;
  const Snapshot snapshot(gallery);
  const auto people = EnrolledPeople::of(gallery);
  std::set<int> checked;
  const auto ids = faces | std::views::keys;
  for (const StoredFace& stored : gallery.faces(std::vector(ids.begin(), ids.end()))) {
    if (is_too_poor(stored.face)) {
      report.too_poor.push_back({faces.at(stored.id), stored.face});
    } else if (const auto person = people.number_of(stored.label.name.value_or(""))) {
      checked.insert(*person);
    }
  }
  if (checked.empty()) return;

  const Matcher matcher = Matcher::for_naming(people.known, calibration, kMisfiledRate);
  const MatchRule unlike_rule = MatchRule::for_pairs(calibration, kUnlikeRate);
  for (const int person : checked) {
    find_misfiled(gallery, people, matcher, unlike_rule, person, faces, report);
  }
  find_aliases(people, checked, calibration, report);
}

}  // namespace facespan
