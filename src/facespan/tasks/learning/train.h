#pragma once

#include "facespan/evaluate/training.h"
#include "facespan/tasks/input.h"
#include "facespan/tasks/learning/labelled_set.h"

namespace facespan {

struct TrainOptions {
  std::string pipeline = "auto";
  std::string task = "classify";  // Or "complete".
  std::string hide;               // The half to complete; empty is the right one.
  std::string tune;               // As parse_tuning() reads it.
  std::string metric = "accuracy";
  std::optional<bool> open_set;  // These two as in TrainingOptions.
  std::optional<double> false_match_rate;
  Seed seed = 0;
  NetworkOptions networks;
  Path output;  // The model file to write, if any.
};

struct Trained : TrainingResult {
  Path output;
  std::vector<Skipped> skipped;  // The files that could not be read, and the samples of no use.
  PassedOver passed_over;
};

// Tunes and fits a pipeline.
Trained train(const LabelledSet& set, const TrainOptions& options, const OnSkip& on_skip = {});

}  // namespace facespan
