#pragma once

#include "facespan/core/json.h"
#include "facespan/pipeline/timeline.h"

namespace facespan {

// The line of `predict` for a video of actions.
Json timelines_json(const Path& path, const Timelines& timelines);

}  // namespace facespan
