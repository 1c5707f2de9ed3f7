#pragma once

#include "facespan/core/json.h"
#include "facespan/evaluate/evaluation.h"

namespace facespan {

// What the page shows of the models that were fitted on the first split, by kind of figure. Each
// kind comes from the best result that has one, and names it by its position in "result". Only
// "histories" has an item for every net.
Json model_figures(const Workspace& workspace, const Evaluation& evaluation);

}  // namespace facespan
