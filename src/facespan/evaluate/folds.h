#pragma once

#include "facespan/evaluate/tuning.h"

namespace facespan {

// For this module's sources: how the training rows are split again for tuning.
struct Folds {
  std::vector<Split> splits;  // Each scores on its `test`.
  std::string method;
  bool leaves_out = false;  // One split, whose `test` is among its `training`.
};

// As TuningOptions::rule describes. Throws InputError if no row can be held out.
Folds make_folds(const Dataset& data, std::span<const Pipeline> settings,
                 std::span<const Index> training, std::span<const Index> validation,
                 const TuningOptions& options);

Rows concatenated(Rows rows, std::span<const Index> more);

}  // namespace facespan
