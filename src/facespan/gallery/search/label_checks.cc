#include "facespan/gallery/search/label_checks.h"

#include "facespan/gallery/store/embeddings.h"
#include "facespan/gallery/store/labels.h"

namespace facespan {
namespace {

// A face is unlike a person's others if this share of strangers would be as like them.
constexpr double kUnlikeRate = 0.05;

// A kind of face that lies nearer to the cohort, as a share of the widest spacing, is one that the
// encoder hardly tells apart. A newborn stands out little from other babies, so such a face
// is a stray only if this share of all kinds of strangers would be as like the person too.
constexpr float kLeastTellingSpacing = 0.75F;
constexpr double kUnlikeRateOfAll = 0.2;

// Low, so that a large enrolment does not bury the real mistakes under look-alikes.
constexpr double kMisfiledRate = 0.001;
constexpr double kFalseAliasesInAll = 0.25;

// A fainter likeness to someone else counts too, if that to the face's own person is so many
// standard deviations fainter still.
constexpr double kFaintRate = 0.01;
constexpr double kFaintRateInAll = 0.3;
constexpr float kLeastLead = 1.5F;

std::vector<Ranking> others_near(const KnownPeople& people, int person, MatrixView faces,
                                 std::span<const When> taken = {}) {
  std::vector<Ranking> rankings = people.rank(faces, taken);
  for (Ranking& ranking : rankings)
    std::erase_if(ranking,
                  [&](const Resemblance& one) { return one.person == person || one.is_ruled_out; });
  return rankings;
}

struct Suspect {
  LabelChecks::Doubt doubt;
  std::string name;
  bool is_stray = false;  // It is unlike the other faces with that name.
};

// Sets each named face against the looks of its person's others, and against everyone else.
class FaceChecker {
 public:
  FaceChecker(const GallerySearch& search, const Matcher& matcher)
      : search_(search),
        people_(search.people.known),
        matcher_(matcher),
        lenient_(search.calibration.lenient()),
        least_similarity_(MatchRule::for_pairs(lenient_, kUnlikeRateOfAll).least_threshold()),
        least_own_(normal_score(kUnlikeRate)),
        least_other_(
            normal_score(std::min(kFaintRate, kFaintRateInAll / search.people.names.size()))) {}

  void check(int person, const std::function<bool(FaceId)>& wanted,
             std::vector<Suspect>& suspects) const {
    const std::vector<std::string>& names = search_.people.names;
    const OwnFaces own = faces_of(person);
    const std::vector<Ranking> near = others_near(people_, person, own.embeddings, own.taken);
    const bool are_two = own.ids.size() == 2;
    bool first_is_like_other = false;
    for (Index row = 0; row < std::ssize(own.ids); ++row) {
      if (!are_two && !wanted(own.ids[row])) continue;
      const Probe face{own.embeddings.row(row), own.taken[row]};
      const Fit fit =
          own.ids.size() < 2 ? Fit() : fit_of(face, own.looks.looks_without(face.embedding));
      const bool is_like_other = !near[row].empty() && is_more_like(face, fit, near[row]);
      if (row == 0) first_is_like_other = is_like_other && wanted(own.ids[row]);
      // Of two photos that disagree, the first is taken to be right, unless it is someone else's.
      const bool is_odd = fit.is_stray && (!are_two || (row == 1 && !first_is_like_other));
      const bool is_early = people_.is_unborn_at(person, face.taken);
      if ((!is_like_other && !is_odd && !is_early) || !wanted(own.ids[row])) continue;

      const Label label = label_of(search_.gallery, own.ids[row]);
      LabelChecks::Doubt doubt{.face = own.ids[row], .is_before_birth = is_early};
      if (is_like_other && !label.refuses(names[near[row].front().person]))
        doubt.looks_like = names[near[row].front().person];
      if (!label.confirmed && (doubt.looks_like || is_odd || is_early))
        suspects.push_back({doubt, names[person], fit.is_stray || is_early});
    }
  }

 private:
  struct OwnFaces {
    std::vector<FaceId> ids;
    std::vector<When> taken;
    Matrix embeddings;
    LookGatherer looks;
  };

  // With the person's other faces, if there are any.
  struct Fit {
    float similarity = -1;
    float standing = INFINITY;
    bool is_stray = false;
  };

  OwnFaces faces_of(int person) const {
    OwnFaces own{.looks = LookGatherer(people_.looks[person].born())};
    std::vector<Vector> embeddings;
    for_each_named_embedding(search_.gallery, search_.people.keys[person],
                             [&](const NamedEmbedding& face) {
                               own.ids.push_back(face.id);
                               own.taken.push_back(face.taken);
                               own.looks.add(embeddings.emplace_back(face.embedding), face.taken);
                             });
    own.embeddings = stacked(embeddings);
    own.looks.settle();
    return own;
  }

  Fit fit_of(const Probe& face, const Looks& others) const {
    const Vector own = others.template_for(face.embedding, face.taken);
    const float standing = lenient_.standing(face.embedding, own);
    const float similarity = face.embedding.dot(own);
    return {
        similarity, standing,
        standing < least_own_ && !others.is_unseen_at(face.taken) &&
            (similarity < least_similarity_ || lenient_.spacing(face.embedding, face.embedding) >
                                                   kLeastTellingSpacing * lenient_.widest_spacing)};
  }

  bool is_more_like(const Probe& face, const Fit& fit, const Ranking& others) const {
    if (others.front().similarity <= fit.similarity) return false;
    const Vector other = people_.template_for(others.front().person, face);
    return matcher_.judge(face, others).unknown != Unknown::kNoMatch ||
           (lenient_.standing(face.embedding, other) > fit.standing + kLeastLead &&
            search_.calibration.standing(face.embedding, other) > least_other_);
  }

  const GallerySearch& search_;
  const KnownPeople& people_;
  const Matcher& matcher_;
  Calibration lenient_;
  float least_similarity_;
  double least_own_;
  double least_other_;
};

// Of each two, the one with fewer faces comes first, as merging that way changes least.
std::vector<Enrollment::Alias> find_aliases(const GallerySearch& search,
                                            const std::set<int>& checked) {
  const auto& [gallery, people, calibration] = search;
  const Matcher matcher = Matcher::for_naming(
      people.known, calibration, std::min(kUsualNamingRate, kFalseAliasesInAll / checked.size()));
  std::set<std::pair<int, int>> listed;
  std::vector<Enrollment::Alias> aliases;
  for (const int person : checked) {
    const Ranking others =
        others_near(people.known, person, people.known.templates.row(person)).front();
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

}  // namespace

LabelChecks check_labels(const GallerySearch& search, const std::set<int>& people,
                         const std::function<bool(FaceId)>& wanted) {
  if (people.empty()) return {};
  const Snapshot snapshot(search.gallery);
  const Matcher matcher =
      Matcher::for_naming(search.people.known, search.calibration, kMisfiledRate);
  const FaceChecker checker(search, matcher);
  std::vector<Suspect> suspects;
  for (const int person : people) checker.check(person, wanted, suspects);
  for (const Enrollment::Alias& two : find_doubles(search, matcher))
    keep_strays_between(two, suspects);
  return causes_among(std::move(suspects), find_aliases(search, people));
}

LabelChecks check_labels(const GallerySearch& search) {
  const auto everyone = std::views::iota(0, static_cast<int>(search.people.names.size()));
  return check_labels(search, {everyone.begin(), everyone.end()}, [](FaceId) { return true; });
}

}  // namespace facespan
