#pragma once

#include <string>

#include "facespan/tasks/learning/evaluate.h"

namespace facespan {

// One page that holds its own scripts and pictures, and asks nothing of any network. The evaluation
// must be illustrated. `command` reproduces it. It is also written to the evaluation's `report`, if
// it has one, and its charts to the folder `figures`.
std::string write_report(const PipelineEvaluation& evaluated, const std::string& command = "",
                         const Path& figures = {});

// Writes the report, the figures and the curves that the options of evaluate() asked for. Returns
// the report, which is empty unless the evaluation is illustrated.
std::string write_outputs(const Evaluated& evaluated, const EvaluateOptions& options,
                          const std::string& command = "");

}  // namespace facespan
