#pragma once

// The one rule that tells a person from a stranger. docs/strangers.md gives the reasoning.

#include "facespan/face/match/calibration.h"
#include "facespan/face/match/verdicts.h"

namespace facespan {

struct PairScore {
  float similarity = 0;
  float threshold = 0;  // What these very two need to be one person.

  bool passes() const { return similarity >= threshold; }
  float margin() const { return similarity - threshold; }
};

// Cohort score normalisation: two faces are one person if they lie much nearer to each other than
// to strangers. The strangers are the calibration's cohort, and any rivals, which are faces known
// to be someone else's. Rivals can only raise a threshold. Immutable, so threads may share one.
class MatchRule {
 public:
  // The share `rate` of pairs of strangers passes. Rivals are the nearest among so many `people`.
  static MatchRule for_pairs(const Calibration& calibration, double rate, Index people = 0);

  // The share `rate` of strangers passes for any of so many `people`, the others being rivals.
  static MatchRule for_naming(const Calibration& calibration, double rate, Index people);

  // Each side is an embedding, a template or the mean of a group. `rivals` has a row for each.
  [[nodiscard]] PairScore compare(VectorView first, VectorView second,
                                  MatrixView rivals = Matrix()) const;

  // Those of compare() with no rivals, for each row of `first` with each of `second`.
  [[nodiscard]] Matrix thresholds(MatrixView first, MatrixView second) const;

  // As compare().passes() with no rivals, but quick for the many pairs that are far apart.
  bool matches(VectorView first, VectorView second) const;

  // As matches(), for the means of two groups, which must also stand out from the rows of `crowd`:
  // those nearest to them among the so many `groups` of their collection.
  bool matches_in_crowd(VectorView first, VectorView second, MatrixView crowd, Index groups) const;

  // No group that is less similar adds to a crowd.
  float least_crowding() const { return similarity_at(calibration_.widest_spacing); }

  // No comparison has a lower one, so a search may pass over all that is less similar.
  float least_threshold() const { return least_threshold_; }

 private:
  MatchRule(const Calibration& calibration, double cohort_rate, double rival_rate, Index people);

  Calibration calibration_;
  float cohort_ratio_;
  float rival_ratio_;
  float least_threshold_;
};

}  // namespace facespan
