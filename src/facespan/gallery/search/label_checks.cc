#include "facespan/gallery/search/label_checks.h"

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

std::vector<Ranking> others_near(const Matcher& matcher, int person, MatrixView faces) {
  std::vector<Ranking> rankings = nearest_people(matcher.templates(), faces, Matcher::kRanked + 1);
  for (Ranking& ranking : rankings)
    std::erase_if(ranking, [&](const Resemblance& one) { return one.person == person; });
  return rankings;
}

void find_misnamed(const GallerySearch& search, const Matcher& matcher,
                   const MatchRule& unlike_rule, int person,
                   const std::function<bool(FaceId)>& wanted, LabelChecks& checks) {
  const std::vector<std::string>& names = search.people.names;
  const OwnFaces own(search.gallery, names[person], unlike_rule);
  const bool mostly_agree = own.mostly_agree();
  const std::vector<Ranking> near = others_near(matcher, person, own.embeddings);
  for (Index row = 0; row < std::ssize(own.ids); ++row) {
    if (!wanted(own.ids[row])) continue;
    const Ranking& others = near[row];
    const float to_own = own.with_rest.empty() ? -1 : own.with_rest[row].similarity;
    if (!others.empty() && others.front().similarity > to_own &&
        matcher.judge(own.embeddings.row(row), others).unknown != Unknown::kNoMatch) {
      checks.doubts.push_back({own.ids[row], names[others.front().person]});
    } else if (mostly_agree && !own.with_rest[row].passes()) {
      checks.doubts.push_back({own.ids[row]});
    }
  }
}

void find_aliases(const EnrolledPeople& people, const std::set<int>& checked,
                  const Calibration& calibration, LabelChecks& checks) {
  const Matcher matcher = Matcher::for_naming(
      people.known, calibration, std::min(kUsualNamingRate, kFalseAliasesInAll / checked.size()));
  std::set<std::pair<int, int>> listed;
  for (const int person : checked) {
    const Ranking others = others_near(matcher, person, matcher.templates().row(person)).front();
    if (others.empty()) continue;
    const int other = others.front().person;
    if (matcher.look_like_one(person, other, others) &&
        listed.insert(std::minmax(person, other)).second) {
      checks.aliases.push_back({people.names[person], people.names[other]});
    }
  }
}

}  // namespace

LabelChecks check_labels(const GallerySearch& search, const std::set<int>& people,
                         const std::function<bool(FaceId)>& wanted) {
  LabelChecks checks;
  if (people.empty()) return checks;
  const Snapshot snapshot(search.gallery);
  const Matcher matcher =
      Matcher::for_naming(search.people.known, search.calibration, kMisfiledRate);
  const MatchRule unlike_rule = MatchRule::for_pairs(search.calibration.lenient(), kUnlikeRate);
  for (const int person : people)
    find_misnamed(search, matcher, unlike_rule, person, wanted, checks);
  find_aliases(search.people, people, search.calibration, checks);
  return checks;
}

LabelChecks check_labels(const GallerySearch& search) {
  const auto everyone = std::views::iota(0, static_cast<int>(search.people.names.size()));
  return check_labels(search, {everyone.begin(), everyone.end()}, [](FaceId) { return true; });
}

}  // namespace facespan
