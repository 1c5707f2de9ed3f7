#pragma once

#include "facespan/evaluate/tuning.h"

namespace facespan {

// What a user asks for with -p: a pipeline, or nothing for "auto".
using PipelineOrAuto = std::optional<Pipeline>;

PipelineOrAuto parse_pipeline_or_auto(std::string_view text);

// As tune(). For "auto" it looks at the training rows, and races a few pipelines that suit them
// within a budget of work, so one seed gives one answer. The winner may reject some rows.
Tuning choose_pipeline(const Workspace& workspace, const PipelineOrAuto& asked,
                       std::span<const Index> training, std::span<const Index> validation,
                       const TuningOptions& options = {});

}  // namespace facespan
