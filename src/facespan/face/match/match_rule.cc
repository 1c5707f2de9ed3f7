#include "facespan/face/match/match_rule.h"

#include "facespan/learn/linear_algebra.h"

namespace facespan {
namespace {

constexpr Index kNearestRivals = 2;

// A few people are taken for this many. Their true number would ask so much of a face that no child
// in a family of four were named, and the cohort guards a small gallery anyway.
constexpr Index kLeastGallery = 12;

// A stranger may resemble two of a gallery's people, so the cohort leaves half of the rate to
// each. Any more of them make up each other's nearest rivals.
constexpr double kLookAlikes = 2;

// Real strangers' ratios to their rivals spread wider than independent normal scores would.
constexpr float kRivalSpread = 1.4F;

// In standard deviations, how far above the mean the best few of so many scores lie (Blom, 1958).
double level_of_nearest(Index others) {
  double sum = 0;
  for (Index rank = 1; rank <= kNearestRivals; ++rank) {
    sum += normal_score((rank - 0.375) / (others + 0.25));
  }
  return sum / kNearestRivals;
}

// The nearest rivals show how high strangers score around this very face, and a match must lie as
// far beyond them as the rate asks. The more people there are, the higher they lie already.
float rival_ratio(const Calibration& calibration, double rate, Index people) {
  const double gap = normal_score(rate) - level_of_nearest(std::max(people, kLeastGallery) - 1);
  return 1 - kRivalSpread * gap * calibration.spread / calibration.median;
}

}  // namespace

MatchRule::MatchRule(const Calibration& calibration, double cohort_rate, double rival_rate,
                     Index people)
    : calibration_(calibration),
      cohort_ratio_(calibration.ratio(cohort_rate)),
      rival_ratio_(rival_ratio(calibration, rival_rate, people)),
      least_threshold_(similarity_at(cohort_ratio_ * calibration.widest_spacing)) {}

MatchRule MatchRule::for_pairs(const Calibration& calibration, double rate, Index people) {
  return {calibration, rate, rate, people};
}

MatchRule MatchRule::for_naming(const Calibration& calibration, double rate, Index people) {
  return {calibration, rate / kLookAlikes, rate / std::max(people, kLeastGallery), people};
}

PairScore MatchRule::compare(VectorView first, VectorView second, MatrixView rivals) const {
  float threshold = similarity_at(cohort_ratio_ * calibration_.spacing(first, second));
  if (rivals.rows() > 0) {
    // By angles, so that people with many photos and with few are rivals on equal terms.
    const float spacing =
        distance_to_nearest(first.normalized() * unit_rows(rivals).transpose(), kNearestRivals);
    threshold =
        std::max(threshold, first.norm() * second.norm() * similarity_at(rival_ratio_ * spacing));
  }
  return {std::min(first.dot(second), 1.0F), threshold};
}

Matrix MatchRule::thresholds(MatrixView first, MatrixView second) const {
  Matrix values = calibration_.spacings(first, second);
  values = (cohort_ratio_ * values).unaryExpr(&similarity_at);
  return values;
}

bool MatchRule::matches(VectorView first, VectorView second) const {
  return first.dot(second) >= least_threshold_ && compare(first, second).passes();
}

bool MatchRule::matches_in_crowd(VectorView first, VectorView second, MatrixView crowd,
                                 Index faces) const {
  const float spacing = calibration_.spacing_in_crowd(first, second, crowd, faces);
  return first.dot(second) >= similarity_at(cohort_ratio_ * spacing);
}

}  // namespace facespan
