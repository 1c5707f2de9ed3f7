#pragma once

#include <set>
#include <vector>

#include "facespan/face/describe/analyser.h"
#include "facespan/face/match/match_rule.h"
#include "facespan/face/match/templates.h"

namespace facespan {

// The people whom faces are compared with, and what their photos show of who is someone else.
struct KnownPeople {
  Matrix templates;  // A row for each.
  // For each, or empty: the embeddings of unnamed faces that share a photo with them.
  std::vector<Matrix> bystanders;
  // Those who share a photo, or whom a user has told apart; in both orders.
  std::set<std::pair<int, int>> distinct;
};

struct Match {
  Ranking nearest;      // Never empty. With kTwoNames, its first two are those.
  float threshold = 0;  // The similarity that this face needs for the nearest person's name.
  std::optional<Unknown> unknown;
};

// Applies the rule to a whole gallery, whose people must outlive it. Immutable, so threads may
// share one.
class Matcher {
 public:
  // A ranking should hold so many people, if there are: the best and those who may be its rivals.
  static constexpr Index kRanked = 8;

  // A stranger gets a name with no more than the chance `rate`, however many people there are.
  static Matcher for_naming(const KnownPeople& people, const Calibration& calibration, double rate);

  // A stranger passes for any one given person with no more than the chance `rate`.
  static Matcher for_pairs(const KnownPeople& people, const Calibration& calibration, double rate);

  static Matcher for_naming(KnownPeople&&, const Calibration&, double) = delete;
  static Matcher for_pairs(KnownPeople&&, const Calibration&, double) = delete;

  const Matrix& templates() const { return people_.templates; }
  const MatchRule& rule() const { return rule_; }

  // For the faces of one photo, each with at least its `nearest` people. Nobody is named twice.
  [[nodiscard]] std::vector<Match> match(const PhotoFaces& photo, Index nearest = 1) const;

  // For one face that is not too poor. `mates` are other people's faces in its photo.
  [[nodiscard]] Match judge(VectorView face, Ranking ranking, MatrixView mates = Matrix()) const;

  // Faces that are known not to be `person`, of those that matter to a face with this ranking.
  [[nodiscard]] Matrix rivals_of(int person, std::span<const Resemblance> ranking) const;

  // Whether two names look like one person's. `ranking` has the people near to them.
  bool look_like_one(int person, int other, std::span<const Resemblance> ranking) const;

 private:
  Matcher(const KnownPeople& people, const Calibration& calibration, MatchRule rule);

  const KnownPeople& people_;
  MatchRule rule_;
  MatchRule copy_rule_;
};

}  // namespace facespan
