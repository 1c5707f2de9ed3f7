#include "facespan/face/match/match_rule.h"

#include "facespan/learn/linear_algebra.h"

namespace facespan {
namespace {

constexpr Index kNearestRivals = 2;

// A few people are taken for this many. Their true number would ask so much of a face that no child
// in a family of four were named, and the cohort guards a small gallery anyway.
constexpr Index kLeastGallery = 12;

// A stranger may resemble two of a gallery's people, so the cohort leaves a share of the rate to
// each. Any more of them make up each other's nearest rivals. If an encoder spreads people to right
// angles, each is more of a chance of their own, and a larger gallery has up to four.
double look_alikes_among(Index people, const Calibration& calibration) {
  const double most = 4 - 2 * similarity_at(calibration.widest_spacing);
  return std::clamp(std::sqrt(people), 2.0, std::clamp(most, 2.0, 4.0));
}

// The share of a spacing that is given up for each unit of similarity by which a collection's
// groups crowd a pair more than the cohort does. Any crowd brings chance likenesses. One that is
// denser than the collection's size explains is a kind of face that the cohort lacks.
constexpr float kCrowdWeight = 0.75F;
constexpr float kKindWeight = 2 * kCrowdWeight;

// The parts of a group that was split crowd each other, so without a limit even copies of one photo
// would be taken apart.
constexpr float kLeastRoom = 0.6F;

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
  return {calibration, rate / look_alikes_among(people, calibration),
          rate / std::max(people, kLeastGallery), people};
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
                                 Index groups) const {
  const float spacing = calibration_.spacing(first, second);
  const float crowding = similarity_at(calibration_.distance_in_crowd(first, second, crowd));
  const auto excess_over = [&](float distance) {
    return std::max(crowding - similarity_at(distance), 0.0F);
  };
  // Among so many strangers, the middle one of the nearest lies at this ratio by chance alone.
  const float by_chance =
      std::min(calibration_.ratio(std::min(0.5 * Calibration::kNeighbours / groups, 0.5)), 1.0F);
  const float room =
      1 - kCrowdWeight * excess_over(spacing) - kKindWeight * excess_over(by_chance * spacing);
  return first.dot(second) >= similarity_at(cohort_ratio_ * spacing * std::max(room, kLeastRoom));
}

}  // namespace facespan
