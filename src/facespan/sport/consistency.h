#pragma once

#include "facespan/sport/throws.h"

namespace facespan {

// Of the values that are not missing.
struct Spread {
  Index count = 0;
  double mean = NAN;
  double deviation = NAN;  // The sample standard deviation.

  static Spread of(std::vector<double> values);
};

// A throw that is far from the shooter's usual one, and the measure in which it is farthest; a key
// measure goes before the others.
struct Oddity {
  Index position = 0;  // Among the throws.
  Index measure = 0;
  double value = 0;
  double usual = 0;       // The median.
  double deviations = 0;  // From it, in standard deviations that are estimated robustly.
};

// How alike one shooter's throws are.
struct Consistency {
  // A key measure has a known scale, so fewer throws tell what is odd in it.
  static constexpr Index kLeastThrowsForOddities = 8;
  static constexpr Index kLeastThrowsForKeyOddities = 5;

  std::vector<Spread> spreads;   // For each of throw_measures().
  std::vector<Oddity> oddities;  // The oddest first.

  static Consistency of(std::span<const Throw> throws);
};

}  // namespace facespan
