#pragma once

#include "facespan/core/json.h"
#include "facespan/evaluate/evaluation.h"

namespace facespan {

// What a report draws of a set of throws: the angles' curves in each class, each shooter's
// consistency and their unusual throws. Null unless a pipeline describes throws.
Json throw_figures(const Workspace& workspace, const Evaluation& evaluation);

}  // namespace facespan
