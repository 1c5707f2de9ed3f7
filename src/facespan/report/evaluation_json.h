#pragma once

#include "facespan/core/json.h"
#include "facespan/evaluate/evaluation.h"

namespace facespan {

// What `evaluate` prints; docs/evaluating.md lists the fields.
Json evaluation_json(const Dataset& data, const Evaluation& evaluation);

}  // namespace facespan
