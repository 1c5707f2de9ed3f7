#include "facespan/evaluate/statistics.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <numeric>

namespace facespan {
namespace {

constexpr double kZ = 1.959964;     // Within which 95 % of a normal variable lies.
constexpr int kMostDegrees = 1000;  // Of freedom: by then Student's t is as good as normal.

// The chance that Student's t lies within +-t, by the finite series for whole degrees of freedom.
double student_coverage(double t, int degrees) {
  const double angle = std::atan(t / std::sqrt(degrees));
  const bool odd = degrees % 2 == 1;
  double sum = 0;
  double term = odd ? std::cos(angle) : 1;
  for (int power = odd ? 1 : 0; power <= degrees - 2; power += 2) {
    sum += term;
    term *= std::cos(angle) * std::cos(angle) * (power + 1) / (power + 2);
  }
  return odd ? (angle + std::sin(angle) * sum) * 2 / std::numbers::pi : std::sin(angle) * sum;
}

double student_95(int degrees) {
  Interval bounds{1.9, 13};  // Those for endless degrees of freedom and for one.
  while (bounds.high - bounds.low > 1e-9) {
    const double middle = (bounds.low + bounds.high) / 2;
    (student_coverage(middle, degrees) < 0.95 ? bounds.low : bounds.high) = middle;
  }
  return bounds.high;
}

Estimate mean_and_deviation(std::span<const double> values) {
  const auto count = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return {mean, count > 1 ? std::sqrt(squares / (count - 1)) : 0};
}

// What the draws of the training rows add to the variance of the mean over the splits: the first
// part would vanish with more repeats, and the second with more samples to draw from.
double variance_over_splits(std::span<const double> values, TrainingNoise training) {
  if (values.size() < 2) return 0;
  return std::pow(mean_and_deviation(values).deviation, 2) * training.test_share *
         (1 / static_cast<double>(values.size()) + 1 - training.test_share);
}

// Half the width of the 95 % interval.
std::optional<double> reach_of(std::span<const double> values, const Evidence& evidence) {
  const auto& [training, terms, trials] = evidence;
  if (terms.clusters() > 1) {
    return student_95(terms.degrees_of_freedom()) *
           std::sqrt(training.inflation * terms.variance() +
                     variance_over_splits(values, training));
  }
  if (terms.clusters() == 1 || values.size() < 2) return std::nullopt;
  // With nothing to resample, new data is taken to differ as much as a new split does.
  return student_95(static_cast<int>(values.size()) - 1) * mean_and_deviation(values).deviation *
         std::sqrt(1 + 1 / static_cast<double>(values.size()));
}

}  // namespace

Interval wilson_interval(double share, double trials) {
  const double pull = kZ * kZ / trials;
  const double centre = (share + pull / 2) / (1 + pull);
  const double reach =
      std::sqrt(pull * std::max(share * (1 - share), 0.0) + pull * pull / 4) / (1 + pull);
  return {std::min(std::max(centre - reach, 0.0), share),
          std::max(std::min(centre + reach, 1.0), share)};
}

void ClusteredMean::add(int cluster, int other, double term, double weight) {
  all_.add({term, weight});
  if (cluster >= 0) by_cluster_[cluster].add({term, weight});
  if (other >= 0 && other != cluster) by_cluster_[other].add({term, weight});
}

void ClusteredMean::add(const ClusteredMean& more) {
  all_.add(more.all_);
  for (const auto& [cluster, sums] : more.by_cluster_) by_cluster_[cluster].add(sums);
}

int ClusteredMean::degrees_of_freedom() const {
  double sum = 0;
  double squares = 0;
  for (const auto& [cluster, sums] : by_cluster_) {
    sum += sums.weight;
    squares += sums.weight * sums.weight;
  }
  const double effective = squares > 0 ? sum * sum / squares : 0;  // Kish's.
  return static_cast<int>(std::lround(std::clamp<double>(effective - 1, 1, kMostDegrees)));
}

// A cluster pulls the mean towards itself, which the root makes up for (Bell and McCaffrey, 2002).
double ClusteredMean::residual(int cluster) const {
  const auto found = by_cluster_.find(cluster);
  if (found == by_cluster_.end()) return 0;
  const double share = found->second.weight / all_.weight;
  if (share > 1 - 1e-9) return 0;
  return (found->second.terms - share * all_.terms) / all_.weight / std::sqrt(1 - share);
}

double ClusteredMean::variance_against(const ClusteredMean& other) const {
  double sum = 0;
  for (const auto& [cluster, sums] : by_cluster_)
    sum += std::pow(residual(cluster) - other.residual(cluster), 2);
  for (const auto& [cluster, sums] : other.by_cluster_) {
    if (!by_cluster_.contains(cluster)) sum += std::pow(other.residual(cluster), 2);
  }
  return sum;
}

int ClusteredMean::clusters_unlike(const ClusteredMean& other) const {
  return static_cast<int>(std::ranges::count_if(by_cluster_, [&](const auto& own) {
    const auto theirs = other.by_cluster_.find(own.first);
    return theirs != other.by_cluster_.end() &&
           std::abs(own.second.terms / all_.weight - theirs->second.terms / other.all_.weight) >
               1e-12;
  }));
}

Estimate estimate(std::span<const double> values, const Evidence& evidence,
                  std::optional<double> pooled) {
  Estimate result = mean_and_deviation(values);
  result.mean = pooled.value_or(result.mean);
  const std::optional<double> reach = reach_of(values, evidence);
  if (evidence.trials > 0) {
    // Wilson's interval keeps within 0 and 1, and is rightly lopsided near them (Korn and
    // Graubard).
    const double spread = result.mean * (1 - result.mean) * kZ * kZ;
    result.trials = reach > 1e-9 && spread > 0
                        ? std::min(evidence.trials, std::max(spread / (*reach * *reach), 1.0))
                        : evidence.trials;
    result.interval = wilson_interval(result.mean, result.trials);
  } else if (reach) {
    result.interval = {result.mean - *reach, result.mean + *reach};
  }
  return result;
}

void ClusteredRate::add(int person, int other, bool happened) {
  const Count one{1, happened ? 1 : 0};
  const auto [low, high] = std::minmax(person, other);
  all_.add(one);
  (low < 0 ? of_nobody_ : by_people_[(std::uint64_t{1} << 32U) * low + high]).add(one);
}

void ClusteredRate::add(const ClusteredRate& more) {
  all_.add(more.all_);
  of_nobody_.add(more.of_nobody_);
  for (const auto& [people, count] : more.by_people_) by_people_[people].add(count);
}

double ClusteredRate::independent_trials() const {
  const double rate = share();
  const auto trials = static_cast<double>(all_.trials);

  // The variance of the count of events is the sum of the products of the residuals of every two
  // comparisons that have a person in common.
  std::map<std::uint64_t, double> of_person;
  double within_pairs = 0;
  double counted_twice = 0;
  for (const auto& [people, count] : by_people_) {
    const double residual = count.events - rate * count.trials;
    const std::uint64_t first = people >> 32U;
    const std::uint64_t second = people & 0xFFFFFFFFU;
    within_pairs += residual * residual;
    of_person[first] += residual;
    if (first == second) continue;
    of_person[second] += residual;
    counted_twice += residual * residual;
  }
  double within_people = -counted_twice;
  for (const auto& [person, residual] : of_person) within_people += residual * residual;
  const double variance = std::max(within_people, within_pairs) +
                          of_nobody_.events * (1 - rate) * (1 - rate) +
                          (of_nobody_.trials - of_nobody_.events) * rate * rate;
  if (variance < 1e-9) return static_cast<double>(std::ssize(by_people_) + of_nobody_.trials);

  // Few people give only a rough variance, for which Student's t allows (Korn and Graubard, 1998).
  const auto people = static_cast<int>(std::min<std::size_t>(of_person.size(), kMostDegrees));
  const double doubt = people > 1 ? std::pow(kZ / student_95(people - 1), 2) : 1;
  return std::max(1.0, doubt * std::min(trials, rate * (1 - rate) * trials * trials / variance));
}

ClusteredMean ClusteredRate::terms() const {
  ClusteredMean mean;
  mean.add(-1, of_nobody_.events, of_nobody_.trials);
  for (const auto& [people, count] : by_people_) {
    mean.add(static_cast<int>(people >> 32U), static_cast<int>(people & 0xFFFFFFFFU), count.events,
             count.trials);
  }
  return mean;
}

double p_value_between(const Metric& first, const Metric& second, TrainingNoise training) {
  const double difference = std::abs(first.estimate.mean - second.estimate.mean);
  if (difference == 0 || first.values.size() != second.values.size()) return 1;
  std::vector<double> by_split(first.values.size());
  std::ranges::transform(first.values, second.values, by_split.begin(), std::minus());
  const double error = std::sqrt(training.inflation * first.terms.variance_against(second.terms) +
                                 variance_over_splits(by_split, training));
  const int degrees = std::min(first.terms.degrees_of_freedom(), second.terms.degrees_of_freedom());
  // However alike a few clusters' differences are, luck gives them all one sign this often.
  const double all_one_way = std::pow(0.5, first.terms.clusters_unlike(second.terms) - 1);
  return std::min(1.0, std::max(1 - student_coverage(difference / error, degrees), all_one_way));
}

std::vector<double> corrected_p_values(std::span<const double> p_values) {
  std::vector<std::size_t> order(p_values.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t i) { return p_values[i]; });
  std::vector<double> corrected(p_values.size());
  double highest = 0;
  auto remaining = static_cast<double>(order.size());
  for (const std::size_t i : order) {
    highest = std::max(highest, p_values[i] * remaining--);
    corrected[i] = std::min(highest, 1.0);
  }
  return corrected;
}

}  // namespace facespan
