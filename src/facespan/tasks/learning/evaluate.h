#pragma once

#include "facespan/evaluate/detection.h"
#include "facespan/tasks/input.h"
#include "facespan/tasks/learning/labelled_set.h"
#include "facespan/tasks/learning/presence_score.h"

namespace facespan {

class Recognizer;

// The first line of a file of curves.
inline const std::string kCurvesHeader = "pipeline,group,curve,x_name,x,y_name,y,threshold\n";

// Besides the tasks of pipelines, `task` may be "detect" or "presence", which score a ready
// detector or model on whole photos and frames.
struct EvaluateOptions : EvaluationOptions {
  NetworkOptions networks;
  Workers* workers = nullptr;

  // Each pipeline that has `embed` is run with each of these in turn.
  std::vector<std::string> encoders;

  std::vector<std::string> by;  // The columns, or "folder", by whose values results are also given.
  Path gallery;                 // One whose stated rates are checked on the samples.

  Path curves;   // Where write_outputs() will put them.
  Path report;   // Likewise. It makes the evaluation illustrated.
  Path figures;  // A folder for the report's charts, as SVG. So does it.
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

// Of scores that another system gave.
struct ScoreEvaluation {
  Evaluation evaluation;
  Path development;  // Empty if the thresholds come from `source`.
  Path source;
  Index comparisons = 0;
  Index true_pairs = 0;
  Index failures = 0;
  Index people = 0;
  std::string title;
};

struct DetectorEvaluation {
  DetectorScores score;
  std::string detector;
};

struct PresenceEvaluation {
  PresenceScore score;
  std::string pipeline;
  std::string person;
};

using Evaluated =
    std::variant<PipelineEvaluation, ScoreEvaluation, DetectorEvaluation, PresenceEvaluation>;

Evaluated evaluate(LabelledSet set, const EvaluateOptions& options, const OnSkip& on_skip = {});

// The options with which evaluate() measures how the recognizer's own networks do on a set.
EvaluateOptions options_to_evaluate(Recognizer& recognizer);

}  // namespace facespan
