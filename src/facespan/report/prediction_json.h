#pragma once

#include "facespan/core/json.h"
#include "facespan/tasks/learning/predict.h"

namespace facespan {

Json sample_json(const Path& path, const std::string& sample);
Json prediction_json(const Prediction& prediction);

// A line of `predict`, by a model of these classes. Null for a video that failed only in part.
Json predicted_json(const Predicted& predicted, std::span<const std::string> classes);

}  // namespace facespan
