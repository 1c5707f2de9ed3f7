#include "facespan/gallery/search/label_checks.h"

#include "facespan/gallery/search/hits.h"
#include "facespan/gallery/store/labels.h"

namespace facespan {
namespace {

constexpr double kFalseAliasesInAll = 0.25;

Matcher alias_matcher(const GallerySearch& search, std::size_t people_checked) {
  return Matcher::for_naming(search.people.known, search.calibration,
                             std::min(kUsualNamingRate, kFalseAliasesInAll / people_checked));
}

// Of each two, the one with fewer faces comes first, as merging that way changes least. It takes
// those out of `checked` who are near to nobody.
std::vector<Enrollment::Alias> find_aliases(const GallerySearch& search, const Matcher& matcher,
                                            std::set<int>& checked) {
  const auto& [gallery, people, calibration] = search;
  const Matrix& templates = people.known.templates;
  const std::vector<int> rows(checked.begin(), checked.end());
  std::vector<Ranking> near =
      nearest_people(templates, templates(rows, Eigen::placeholders::all), KnownPeople::kShortlist);
  std::set<std::pair<int, int>> listed;
  std::vector<Enrollment::Alias> aliases;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const int person = rows[i];
    std::erase_if(near[i], [&](const Resemblance& one) { return one.person == person; });
    if (near[i].empty() || near[i].front().similarity < matcher.rule().least_threshold()) {
      checked.erase(person);
      continue;
    }
    const int other = near[i].front().person;
    if (matcher.look_like_one(person, other, near[i]) &&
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
        matcher.rule().matches(people.known.templates.row(*one),
                               people.known.templates.row(*other)))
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

std::vector<Suspect> suspects_among(const GallerySearch& search, const std::set<int>& people,
                                    const std::function<bool(int, FaceId)>& wanted,
                                    Alarms& alarms) {
  const FaceChecker checker(search);
  std::vector<Suspect> suspects;
  for (const int person : people)
    checker.check(person, std::bind_front(wanted, person), suspects, alarms);
  for (const Enrollment::Alias& two : find_doubles(search, checker.matcher()))
    keep_strays_between(two, suspects);
  return suspects;
}

template <class Keys>
std::set<int> numbers_of(const EnrolledPeople& people, const Keys& keys) {
  std::set<int> numbers;
  for (const std::string& key : keys) {
    if (const std::optional<int> person = people.number_of(key)) numbers.insert(*person);
  }
  return numbers;
}

}  // namespace

LabelChecks check_labels(const GallerySearch& search, std::set<int> people,
                         const std::function<bool(FaceId)>& wanted) {
  if (people.empty()) return {};
  const Snapshot snapshot(search.gallery);
  Alarms alarms;
  std::vector<Suspect> suspects =
      suspects_among(search, people, [&](int, FaceId face) { return wanted(face); }, alarms);
  return causes_among(std::move(suspects),
                      find_aliases(search, alias_matcher(search, people.size()), people));
}

// Also those that a change to the people with these means may have put in doubt.
std::set<FaceId> LabelChecker::faces_in_doubt(const Gallery& gallery, MatrixView changed) const {
  std::set<FaceId> faces;
  for (const auto& [face, alarm] : alarms_) {
    if (alarm == kAlwaysInDoubt) faces.insert(face);
  }
  if (changed.rows() == 0) return faces;
  const auto least = std::ranges::min_element(alarms_, {}, [](const auto& one) {
    return one.second == kAlwaysInDoubt ? INFINITY : one.second;
  });
  const float lowest = least == alarms_.end() ? INFINITY : least->second;
  for_each_similarity(gallery, changed, [&](FaceId face, float similarity) {
    const auto known = similarity < lowest ? alarms_.end() : alarms_.find(face);
    if (known != alarms_.end() && similarity >= known->second) faces.insert(face);
  });
  return faces;
}

LabelChecks LabelChecker::update(const GallerySearch& search) {
  const auto& [gallery, people, calibration] = search;
  if (people.names.empty()) return {};
  const Snapshot snapshot(gallery);
  const Matcher matcher = alias_matcher(search, people.names.size());
  // Until the end, so that all is done again if this is stopped.
  std::optional<std::set<std::string>> keys =
      people_changed_since(gallery, std::exchange(mark_, {}));
  if (std::exchange(median_, calibration.median) != calibration.median) keys.reset();
  if (!keys) alarms_.clear();
  const std::set<int> changed = keys ? numbers_of(people, *keys) : numbers_of(people, people.keys);
  const Matrix means = keys ? people.known.templates(std::vector(changed.begin(), changed.end()),
                                                     Eigen::placeholders::all)
                            : Matrix();

  const std::set<FaceId> faces = faces_in_doubt(gallery, means);
  std::set<int> owners = changed;
  for (const FaceId face : faces) {
    alarms_.erase(face);
    const auto name = gallery.has_face(face) ? label_of(gallery, face).name : std::nullopt;
    if (const std::optional<int> owner = people.number_of(name.value_or(""))) owners.insert(*owner);
  }
  const auto wanted = [&](int person, FaceId face) {
    return changed.contains(person) || faces.contains(face);
  };
  std::vector<Suspect> suspects = suspects_among(search, owners, wanted, alarms_);

  std::set<int> paired = numbers_of(people, paired_);
  paired.insert(changed.begin(), changed.end());
  int person = 0;
  for (const Ranking& near : nearest_people(means, people.known.templates, 1)) {
    if (!near.empty() && near.front().similarity >= matcher.rule().least_threshold())
      paired.insert(person);
    ++person;
  }
  const std::vector<Enrollment::Alias> aliases = find_aliases(search, matcher, paired);
  paired_.clear();
  for (const int one : paired) paired_.push_back(people.keys[one]);
  mark_ = latest_change(gallery);
  return causes_among(std::move(suspects), aliases);
}

}  // namespace facespan
