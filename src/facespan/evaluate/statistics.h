#pragma once

#include <optional>
#include <span>
#include <vector>

namespace facespan {

struct Interval {
  double low = 0;
  double high = 0;
};

// A metric over the splits that it was measured on.
struct Estimate {
  double mean = 0;
  double deviation = 0;              // The sample standard deviation; zero for one split.
  std::optional<Interval> interval;  // 95 % confidence for the mean.
};

// How much the splits can tell.
struct Evidence {
  // Test rows per training row. Splits share their training rows, so repeating them does not narrow
  // the interval as new data would (Nadeau and Bengio, 2003).
  double test_to_training = 0;

  // For a share of trials, how many distinct ones there were in all; else zero. No interval is
  // narrower than Wilson's for so many, even if every split gave the same metric.
  double trials = 0;
};

Estimate estimate(std::span<const double> values, const Evidence& evidence = {});

// These give the chance of so large a difference between two methods, in either direction, if they
// were equally good.

// From their differences on each split, by the corrected t-test. Zero if there is only one split,
// which leaves the verdict to the other test.
double p_value_over_splits(std::span<const double> differences, double test_to_training);

// From their differences on each independent test case. For right-or-wrong outcomes this is
// McNemar's test with the continuity correction.
double p_value_over_cases(std::span<const double> differences);

// Holm's correction for asking several questions at once.
std::vector<double> corrected_p_values(std::span<const double> p_values);

}  // namespace facespan
