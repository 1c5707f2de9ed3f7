#pragma once

#include "facespan/sport/key_measures.h"
#include "facespan/tasks/bodies/throw_series.h"

namespace facespan {

// A line from the least value to the greatest with a mark for each throw, as SVG. Its scale is at
// least a few slight differences wide, so that throws which are alike look it.
std::string spread_chart(const ThrowSeries& series, const KeyMeasure& measure);

}  // namespace facespan
