#pragma once

#include "facespan/core/json.h"
#include "facespan/evaluate/evaluation.h"

namespace facespan {

// What an evaluation of pipelines and one of listed scores have in common: all that needs no
// samples.
Json results_json(const Evaluation& evaluation);

Json interval_json(const std::optional<Interval>& interval);

// An interval for each share of a curve, which is taken to be as sure as the metric `like`.
Json band_json(const std::vector<double>& shares, const Metric& like);

}  // namespace facespan
