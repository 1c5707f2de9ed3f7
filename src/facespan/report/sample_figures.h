#pragma once

#include "facespan/core/json.h"
#include "facespan/evaluate/evaluation.h"

namespace facespan {

// What the page shows of the samples themselves: the first split's counts by class, examples, the
// faces in each of `results`' mistakes and hardest classes, and a picture for each row so named.
// `results` is that field of evaluation_json().
Json sample_figures(const Dataset& data, const Split& split, const Json& results);

}  // namespace facespan
