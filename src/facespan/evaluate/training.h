#pragma once

// From a data set to a model that is ready to save.

#include "facespan/data/read_dataset.h"
#include "facespan/evaluate/auto.h"
#include "facespan/pipeline/model_file.h"

namespace facespan {

struct TrainingOptions {
  TuningOptions tuning;

  // Whether the classes are individuals, so that there can be strangers. Unset, they are taken to
  // be if the samples are images and most classes have no more than kMostPhotosOfAPerson.
  std::optional<bool> open_set;
  static constexpr Index kMostPhotosOfAPerson = 200;

  std::optional<double> false_match_rate;  // See StrangerOptions. It implies an open set.

  bool has_positive = false;  // See TrainedModel.
};

bool has_small_classes(const Dataset& data, const Rows& rows);  // By the rule above.
bool names_expressions(const Dataset& data);

// Whether those rows are images in small classes that are not named as expressions.
bool looks_like_people(const Dataset& data, const Rows& rows);

struct TrainingResult {
  TrainedModel trained;
  Tuning tuning;
  Index samples = 0;  // That it was fitted on.
  std::vector<Rejection> rejected;
};

// Chooses the settings, fits, and sets thresholds. Of a set with a split of its own it fits on the
// training rows, tunes on the validation rows, and never looks at the test rows.
TrainingResult train_model(const Workspace& workspace, const PipelineOrAuto& asked,
                           const TrainingOptions& options = {});

}  // namespace facespan
