#pragma once

#include <vector>

#include "facespan/face/describe/analyser.h"
#include "facespan/face/match/known_people.h"
#include "facespan/face/match/match_rule.h"

namespace facespan {

struct Match {
  Ranking nearest;      // Never empty. With kTwoNames, its first two are those.
  float threshold = 0;  // The similarity that this face needs for the nearest person's name.
  std::optional<Unknown> unknown;
};

// Applies the rule to a whole gallery, whose people must outlive it. Immutable, so threads may
// share one.
class Matcher {
 public:
  // A stranger gets a name with no more than the chance `rate`, however many people there are.
  static Matcher for_naming(const KnownPeople& people, const Calibration& calibration, double rate);

  // A stranger passes for any one given person with no more than the chance `rate`.
  static Matcher for_pairs(const KnownPeople& people, const Calibration& calibration, double rate);

  static Matcher for_naming(KnownPeople&&, const Calibration&, double) = delete;
  static Matcher for_pairs(KnownPeople&&, const Calibration&, double) = delete;

  const KnownPeople& people() const { return people_; }
  const MatchRule& rule() const { return rule_; }

  // For the faces of one photo, each with at least its `nearest` people. Nobody is named twice.
  [[nodiscard]] std::vector<Match> match(const PhotoFaces& photo, const When& taken = {},
                                         Index nearest = 1) const;

  // The ranking, with someone ruled out who is near only by a photo of the other nearest person.
  [[nodiscard]] Ranking past_mistakes(Ranking ranking, const Probe& face) const;

  // For one face that is not too poor. `mates` are other people's faces in its photo.
  [[nodiscard]] Match judge(const Probe& face, Ranking ranking, MatrixView mates = Matrix()) const;

  // With one person, beside the rivals of `ranking` and any `mates`.
  [[nodiscard]] PairScore compare(const Probe& face, int person,
                                  std::span<const Resemblance> ranking,
                                  MatrixView mates = Matrix()) const;

  // Whether two names look like one person's. `ranking` has the people near to them.
  bool look_like_one(int person, int other, std::span<const Resemblance> ranking) const;

 private:
  Matcher(const KnownPeople& people, const Calibration& calibration, MatchRule rule);

  // Whether `person`'s look that is nearest to the face is surely `other`, and unlike most of
  // theirs.
  bool has_look_of(int person, int other, const Probe& face) const;

  // Faces that are known not to be `person`, of those that matter to a face with this ranking.
  Matrix rivals_of(int person, const Probe& face, std::span<const Resemblance> ranking) const;

  const KnownPeople& people_;
  MatchRule rule_;
  MatchRule copy_rule_;
};

}  // namespace facespan
