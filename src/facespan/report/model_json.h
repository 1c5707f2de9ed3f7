#pragma once

// The documents of `train`, `predict` and `stages`.

#include "facespan/core/json.h"
#include "facespan/evaluate/training.h"
#include "facespan/pipeline/prediction.h"
#include "facespan/pipeline/registry.h"

namespace facespan {

Json tuning_json(const Tuning& tuning);
Json training_json(const TrainingResult& result, const Path& model_path);

// `picture` is where the prediction's picture was written, if it has one.
Json prediction_json(const Query& query, const Prediction& prediction, const Path& picture);
Json prediction_json(const Query& query, const std::string& error);

Json stages_json(std::span<const StageHelp> stages);

}  // namespace facespan
