#pragma once

#include "facespan/cli/context.h"
#include "facespan/evaluate/detection.h"
#include "facespan/face/face_reader.h"

namespace facespan::cli {

// The tasks of `evaluate` that score a ready detector or model on whole photos and frames.
struct SearchTaskArgs {
  Path boxes;
  double overlap = DetectionScore::kLeastOverlap;
  Path model;
  ReaderOptions reader;
};

void declare_search_tasks(Parser& parser, SearchTaskArgs& args);

ExitCode evaluate_detect_task(const Path& data, const SearchTaskArgs& args, Context& context);
ExitCode evaluate_presence_task(const Path& data, const SearchTaskArgs& args, Context& context);

}  // namespace facespan::cli
