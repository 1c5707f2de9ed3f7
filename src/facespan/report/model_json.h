#pragma once

// The documents of `train` and `stages`.

#include "facespan/core/json.h"
#include "facespan/pipeline/registry.h"
#include "facespan/tasks/learning/train.h"

namespace facespan {

Json tuning_json(const Tuning& tuning);
Json training_json(const Trained& result);

Json stages_json(std::span<const StageHelp> stages);

}  // namespace facespan
