#include "facespan/gallery/search/label_checks.h"

#include "facespan/gallery/store/embeddings.h"
#include "facespan/gallery/store/labels.h"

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

struct Suspect {
  LabelChecks::Doubt doubt;
  std::string name;
  bool is_stray = false;  // It is unlike the other faces with that name.
};

void find_misnamed(const GallerySearch& search, const Matcher& matcher,
                   const MatchRule& unlike_rule, int person,
                   const std::function<bool(FaceId)>& wanted, std::vector<Suspect>& suspects) {
  const std::vector<std::string>& names = search.people.names;
  const OwnFaces own(search.gallery, names[person], unlike_rule);
  const bool mostly_agree = own.mostly_agree();
  const std::vector<Ranking> near = others_near(matcher, person, own.embeddings);
  for (Index row = 0; row < std::ssize(own.ids); ++row) {
    if (!wanted(own.ids[row])) continue;
    const Ranking& others = near[row];
    const float to_own = own.with_rest.empty() ? -1 : own.with_rest[row].similarity;
    const bool is_stray = !own.with_rest.empty() && !own.with_rest[row].passes();
    const bool is_like_other =
        !others.empty() && others.front().similarity > to_own &&
        matcher.judge(own.embeddings.row(row), others).unknown != Unknown::kNoMatch;
    const bool is_odd = mostly_agree && is_stray;
    if (!is_like_other && !is_odd) continue;

    const Label label = label_of(search.gallery, own.ids[row]);
    if (label.confirmed) continue;
    if (is_like_other && !label.refuses(names[others.front().person])) {
      suspects.push_back({{own.ids[row], names[others.front().person]}, names[person], is_stray});
    } else if (is_odd) {
      suspects.push_back({{own.ids[row]}, names[person], is_stray});
    }
  }
}

// Of each two, the one with fewer faces comes first, as merging that way changes least.
std::vector<Enrollment::Alias> find_aliases(const GallerySearch& search,
                                            const std::set<int>& checked) {
  const auto& [gallery, people, calibration] = search;
  const Matcher matcher = Matcher::for_naming(
      people.known, calibration, std::min(kUsualNamingRate, kFalseAliasesInAll / checked.size()));
  std::set<std::pair<int, int>> listed;
  std::vector<Enrollment::Alias> aliases;
  for (const int person : checked) {
    const Ranking others = others_near(matcher, person, matcher.templates().row(person)).front();
    if (others.empty()) continue;
    const int other = others.front().person;
    if (matcher.look_like_one(person, other, others) &&
        listed.insert(std::minmax(person, other)).second) {
      auto& [fewer, more] = aliases.emplace_back(people.names[person], people.names[other]);
      if (gallery.person(fewer).faces > gallery.person(more).faces) std::swap(fewer, more);
    }
  }
  return aliases;
}

// Those who would be aliases, had a user not said that they are two.
std::vector<Enrollment::Alias> find_doubles(const GallerySearch& search, const Matcher& matcher) {
  std::vector<Enrollment::Alias> doubles;
  const EnrolledPeople& people = search.people;
  for (const auto& [key, other_key] : people_told_apart(search.gallery)) {
    const std::optional<int> one = people.number_of(key);
    const std::optional<int> other = people.number_of(other_key);
    if (one && other && *one < *other &&
        matcher.rule().matches(matcher.templates().row(*one), matcher.templates().row(*other)))
      doubles.push_back({people.names[*one], people.names[*other]});
  }
  return doubles;
}

// Of the faces that have one of the two names and look like the other, drops those that also fit
// their own. Returns whether any is left.
bool keep_strays_between(const Enrollment::Alias& two, std::vector<Suspect>& suspects) {
  const auto is_between = [&](const Suspect& one) {
    return (one.name == two.name && one.doubt.looks_like == two.other) ||
           (one.name == two.other && one.doubt.looks_like == two.name);
  };
  std::erase_if(suspects, [&](const Suspect& one) { return is_between(one) && !one.is_stray; });
  return std::ranges::any_of(suspects, is_between);
}

// A stray face can make two people look like one, and one person's two names make their faces look
// misnamed. Either is one mistake, of which only the cause is listed.
LabelChecks causes_among(std::vector<Suspect> suspects,
                         const std::vector<Enrollment::Alias>& aliases) {
  LabelChecks checks;
  for (const Enrollment::Alias& alias : aliases) {
    if (!keep_strays_between(alias, suspects)) checks.aliases.push_back(alias);
  }
  std::ranges::transform(suspects, std::back_inserter(checks.doubts), &Suspect::doubt);
  return checks;
}

}  // namespace

LabelChecks check_labels(const GallerySearch& search, const std::set<int>& people,
                         const std::function<bool(FaceId)>& wanted) {
  if (people.empty()) return {};
  const Snapshot snapshot(search.gallery);
  const Matcher matcher =
      Matcher::for_naming(search.people.known, search.calibration, kMisfiledRate);
  const MatchRule unlike_rule = MatchRule::for_pairs(search.calibration.lenient(), kUnlikeRate);
  std::vector<Suspect> suspects;
  for (const int person : people)
    find_misnamed(search, matcher, unlike_rule, person, wanted, suspects);
  for (const Enrollment::Alias& two : find_doubles(search, matcher))
    keep_strays_between(two, suspects);
  return causes_among(std::move(suspects), find_aliases(search, people));
}

LabelChecks check_labels(const GallerySearch& search) {
  const auto everyone = std::views::iota(0, static_cast<int>(search.people.names.size()));
  return check_labels(search, {everyone.begin(), everyone.end()}, [](FaceId) { return true; });
}

}  // namespace facespan
