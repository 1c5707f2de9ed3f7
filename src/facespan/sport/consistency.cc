#include "facespan/sport/consistency.h"

#include "facespan/sport/key_measures.h"
#include "facespan/sport/median.h"

namespace facespan {
namespace {

// Iglewicz and Hoaglin's (1993) 3.5 is for one measure, and a throw has twenty.
constexpr double kOddDeviations = 4;
// The standard deviation of a normal distribution, in median absolute deviations.
constexpr double kDeviationsPerMad = 1.4826;
// Of fewer throws, half may lie close together by luck, and all the others would then be odd.
constexpr double kThrowsToTrust = 10;

std::vector<double> without_missing(std::vector<double> values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  return values;
}

std::pair<bool, double> rank_of(const Oddity& oddity) {
  return {oddity.deviations > 0 && key_measure_at(oddity.measure) != nullptr, oddity.deviations};
}

// Raises each throw's oddity to that of its value, if that is greater.
void judge(const std::vector<double>& values, Index measure, std::vector<Oddity>& oddities) {
  std::vector<double> known = without_missing(values);
  const KeyMeasure* key = key_measure_at(measure);
  if (std::ssize(known) <
      (key ? Consistency::kLeastThrowsForKeyOddities : Consistency::kLeastThrowsForOddities))
    return;
  const double usual = median_of(known);
  for (double& value : known) value = std::abs(value - usual);

  // Times come in whole frames, so most may be equal. The floor keeps a frame from being odd.
  const double least = key ? key->slight / 2 : 0.5;
  const double doubt = std::max(kThrowsToTrust / static_cast<double>(known.size()), 1.0);
  const double deviation = doubt * std::max(kDeviationsPerMad * median_of(known), least);
  for (Index i = 0; i < std::ssize(values); ++i) {
    const double deviations = std::abs(values[i] - usual) / deviation;
    const Oddity oddity{i, measure, values[i], usual, deviations};
    if (deviations >= kOddDeviations && rank_of(oddity) > rank_of(oddities[i]))
      oddities[i] = oddity;
  }
}

}  // namespace

Spread Spread::of(std::vector<double> values) {
  values = without_missing(std::move(values));
  const auto known = Eigen::ArrayXd::Map(values.data(), std::ssize(values));
  Spread spread{known.size()};
  if (spread.count > 0) spread.mean = known.mean();
  if (spread.count > 1)
    spread.deviation = std::sqrt((known - spread.mean).square().sum() / (spread.count - 1));
  return spread;
}

Consistency Consistency::of(std::span<const Throw> throws) {
  Consistency result{.oddities = std::vector<Oddity>(throws.size())};
  for (Index measure = 0; measure < std::ssize(throw_measures()); ++measure) {
    std::vector<double> values;
    for (const Throw& motion : throws) values.push_back(motion.measures[measure]);
    result.spreads.push_back(Spread::of(values));
    judge(values, measure, result.oddities);
  }
  std::erase_if(result.oddities,
                [](const Oddity& oddity) { return oddity.deviations < kOddDeviations; });
  std::ranges::stable_sort(result.oddities, std::greater(), &Oddity::deviations);
  return result;
}

}  // namespace facespan
