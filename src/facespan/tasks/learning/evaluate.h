#pragma once

#include "facespan/evaluate/detection.h"
#include "facespan/tasks/input.h"
#include "facespan/tasks/learning/labelled_set.h"
#include "facespan/tasks/learning/presence_score.h"

namespace facespan {

class Recognizer;

// Besides the tasks of pipelines, `task` may be "detect" or "presence", which score a ready
// detector or model on whole photos and frames.
struct EvaluateOptions : EvaluationOptions {
  NetworkOptions networks;
  Workers* workers = nullptr;

  Path report;  // Where write_report() will put it. It makes the evaluation illustrated.
  std::string title;
  Path recipe;  // That the options came from, for the report to show.

  Path boxes;  // For "detect": the true boxes of the photos in the data, unless the data is that
               // file.
  double overlap = DetectionScore::kLeastOverlap;
  Path model;  // For "presence": one that was trained with a positive class.
};

struct PipelineEvaluation {
  std::shared_ptr<const Study> study;
  Evaluation evaluation;
  Path report;
  std::string title;
  Path recipe;
};

struct DetectorEvaluation {
  DetectionScore score;
  std::string detector;
};

struct PresenceEvaluation {
  PresenceScore score;
  std::string pipeline;
  std::string person;
};

using Evaluated = std::variant<PipelineEvaluation, DetectorEvaluation, PresenceEvaluation>;

Evaluated evaluate(LabelledSet set, const EvaluateOptions& options, const OnSkip& on_skip = {});

// The options with which evaluate() measures how the recognizer's own networks do on a set.
EvaluateOptions options_to_evaluate(Recognizer& recognizer);

}  // namespace facespan
