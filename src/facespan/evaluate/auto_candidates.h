#pragma once

// What `auto` makes of a data set, and the pipelines that it thinks worth a try.

#include "facespan/evaluate/tuning.h"

namespace facespan {

struct Lineup {
  std::vector<Pipeline> pipelines;  // The likeliest first.
  std::vector<std::string> left_out;
  bool balanced = false;  // One class dominates, so plain accuracy would mislead.
};

// Looks at `rows` alone.
Lineup line_up(const Workspace& workspace, std::span<const Index> rows,
               const TuningOptions& options);

}  // namespace facespan
