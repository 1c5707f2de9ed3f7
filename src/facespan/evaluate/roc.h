#pragma once

#include <cmath>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "facespan/evaluate/statistics.h"

namespace facespan {

// One of the two faces of a pair. Each number is -1 where it is not known.
struct PairSide {
  int row = -1;
  int person = -1;
  int category = -1;
};

// A question of whether two faces are one person's. It is accepted if its score reaches a
// threshold.
struct ScoredPair {
  double score = 0;
  bool genuine = false;
  int fold = -1;  // Each fold is judged at a threshold chosen on the others. -1 is in none.
  PairSide first;
  PairSide second;
  float quality = NAN;  // Of its poorer face.

  // Whether it was accepted, in each way that it was judged.
  std::optional<bool> decision;  // At the threshold that was chosen to make the fewest errors.
  std::optional<bool> match;     // At the one threshold that gives the false match rate asked for.
  std::optional<bool> stated;    // By the rule of `verify`, at its stated rate.
};

// The two rates at a list of thresholds, from the strictest.
struct Curve {
  std::vector<double> false_accepts;
  std::vector<double> true_accepts;
  std::vector<double> thresholds;  // Not finite where it accepts nothing.
  double impostors = 0;            // That it was measured on.
};

// The score of a pair that is wrong at every threshold, such as one whose photo has no face.
constexpr float failing_score(bool genuine) {
  return genuine ? -std::numeric_limits<float>::infinity() : std::numeric_limits<float>::infinity();
}

// The rates of true and false accepts at every threshold.
class Roc {
 public:
  // Empty unless there are both genuine and impostor pairs.
  static std::optional<Roc> of(std::span<const ScoredPair> pairs);

  double area() const;
  double equal_error_rate() const;  // Where the straight lines between its points meet it.

  double equal_error_threshold() const;

  // The most true accepts with no more than this rate of false ones.
  double true_accepts_at(double false_accept_rate) const;

  Curve curve() const;  // That at each rate of false_accept_grid().

  // Its own points, less those at which neither rate of errors has moved by a fiftieth.
  Curve points() const;

  // The threshold with the least mean of the two error rates, midway between two scores.
  double best_threshold() const;

  // What each person adds to a metric, to first order. `pairs` are those that it was made of.
  ClusteredMean area_terms(std::span<const ScoredPair> pairs) const;
  ClusteredMean equal_error_terms(std::span<const ScoredPair> pairs) const;
  ClusteredMean true_accept_terms(std::span<const ScoredPair> pairs,
                                  double false_accept_rate) const;

 private:
  struct Point {
    double threshold;
    double false_accepts;
    double true_accepts;

    double excess() const { return false_accepts - (1 - true_accepts); }
  };

  // The first with no fewer false accepts than false rejects.
  std::vector<Point>::const_iterator equal_error_point() const;

  const Point& point_at(double false_accept_rate) const;

  // True accepts gained for each false one, around that rate.
  double slope_at(double false_accept_rate) const;

  double genuine_ = 0;
  double impostors_ = 0;
  std::vector<Point> points_;  // From the strictest threshold, which accepts nothing.
};

// Counts of pairs, by what they were and how they were judged.
struct Decisions {
  double genuine = 0;
  double impostors = 0;
  double false_rejects = 0;
  double false_accepts = 0;

  // Returns whether the judgement was right.
  bool judge(const ScoredPair& pair, double threshold);
};

// The best threshold for the pairs of all folds but `fold`; empty if they are all of one kind.
std::optional<double> threshold_from_other_folds(std::span<const ScoredPair> pairs, int fold);

// The lowest score that no more than the share `rate` of the impostor pairs reach. Pairs that
// failed do not count. Empty if there is no impostor pair.
std::optional<double> threshold_at_rate(std::span<const ScoredPair> pairs, double rate);

// Less the points at rates of false accepts that are too low for its impostors to show. They all
// stand for no false accept at all, and with `from_zero` the first stays as that.
Curve within_reach(const Curve& curve, bool from_zero);

// The rates at which curves are read so that they can be averaged: rising, from 0.0001 to 1.
std::span<const double> false_accept_grid();

}  // namespace facespan
