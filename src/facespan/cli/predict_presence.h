#pragma once

#include "facespan/cli/context.h"
#include "facespan/face/face_reader.h"
#include "facespan/pipeline/model_file.h"

namespace facespan::cli {

// Whether `predict` should try the model on every face: it was trained with --positive, and either
// looks for faces itself or is given a video.
bool asks_for_presence(const TrainedModel& trained, const std::vector<Path>& inputs);

// Answers yes or no for each photo and each frame.
ExitCode predict_presence(const TrainedModel& trained, const std::vector<Path>& inputs,
                          const ReaderOptions& options, Context& context);

}  // namespace facespan::cli
