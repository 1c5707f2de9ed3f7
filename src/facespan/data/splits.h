#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "facespan/core/random.h"
#include "facespan/data/dataset.h"

namespace facespan {

// Rows of a Dataset, each list in rising order and no row in two of them.
struct Split {
  Rows training;
  Rows validation;  // Only from "holdout:V,T" and "given".
  Rows test;
};

struct SplitRule {
  enum class Kind { kFirst, kPerClass, kHoldout, kFolds, kLeaveOneOut, kGiven };

  Kind kind = Kind::kFolds;
  int count = 5;  // The N of "first:N" and "per-class:N", or the K of "kfold:K".
  double validation_share = 0;
  double test_share = 0;

  // Reads "first:N", "per-class:N", "holdout:F", "holdout:V,T", "kfold", "kfold:K", "loo" or
  // "given". Throws InputError for anything else.
  static SplitRule parse(std::string_view text);

  std::string text() const;  // As parse() reads it.
  bool is_random() const;    // Whether another repeat gives other splits.
};

// Every split holds a list of all rows, so leave-one-out takes memory by the square of this.
constexpr Index kMaxSplits = 5000;

// `rows` in the smallest sets that may not be parted: copies stay together, and so do groups.
std::vector<Rows> split_groups(const Dataset& data, std::span<const Index> rows);

// For each row of the set that is among `rows`, the first row of its group.
std::vector<Index> split_group_numbers(const Dataset& data, std::span<const Index> rows);

// Splits `rows`, which may be the training rows of another split. Gives the splits of the first
// repeat, then of the second, and so on; a rule that is not random is applied once. All rules but
// "first" and "given" keep each group on one side. Throws InputError if a split would have no
// training rows or no test rows.
std::vector<Split> make_splits(const Dataset& data, std::span<const Index> rows,
                               const SplitRule& rule, int repeats = 1, Seed seed = 0);

}  // namespace facespan
