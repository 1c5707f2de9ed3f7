#pragma once

#include "facespan/cli/body_arguments.h"
#include "facespan/pipeline/model.h"

namespace facespan::cli {

// What `predict` does with a video and a model of actions.
void say_timelines(Context& context, const Model& model, const Path& video, const Naming& naming);

}  // namespace facespan::cli
