#pragma once

#include "facespan/evaluate/evaluation.h"

namespace facespan {

// Sentences on what the metrics of a finished evaluation do not show by themselves.
std::vector<std::string> caveats(const Dataset& data, const Evaluation& evaluation);

}  // namespace facespan
