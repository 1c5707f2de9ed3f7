#pragma once

#include "facespan/report/charts/chart.h"

namespace facespan {

// Every chart of a report, from its document: evaluated_json() with the `samples`, `models` and
// `throws` that it has.
std::vector<Chart> charts_of(const Json& document, bool of_people);

}  // namespace facespan
