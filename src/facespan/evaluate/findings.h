#pragma once

// What testing a model finds, and the metrics that are made of it.

#include <map>
#include <string>
#include <vector>

#include "facespan/evaluate/evaluation_options.h"
#include "facespan/evaluate/predictions.h"
#include "facespan/evaluate/roc.h"

namespace facespan {

// Metrics on training rows are taken on no more than this many, spread evenly.
constexpr Index kMaxTrainingRowsScored = 2000;

struct Measure {
  std::string name;
  double value = 0;
  double trials = 0;  // For a share, how many independent trials it rests on; else zero.
};

// How far the pixels that were filled into one image are from the truth.
struct FillError {
  Index row = 0;
  double mean_square = 0;
  double relative_sum = 0;  // Over the pixels that are not black, of which there are `lit`.
  double lit = 0;
};

// From one split. Those of several splits can be appended, as leave-one-out needs.
struct Findings {
  std::vector<Rejection> rejections;  // Test rows that the pipeline could not use.
  std::vector<Measure> measures;      // Those that are complete within the split.

  std::vector<RowPrediction> predictions;
  std::vector<RowPrediction>
      predictions_without_copies;  // Of rows that are no copy of a training row.

  std::vector<ScoredPair> pairs;
  std::vector<ScoredPair> threshold_pairs;  // If any, they alone choose the threshold.
  bool scores_are_distances = false;        // Negated, as higher is always likelier.

  // Genuine for a known person's row, which fails if it was misnamed; else a stranger's.
  std::vector<ScoredPair> open_set;

  std::vector<FillError> fills;

  void append(const Findings& more);
};

// The metrics of one test of one pipeline.
struct Round {
  std::vector<Measure> measures;

  // What each independent item adds to the headline metric, for comparing two pipelines.
  std::map<Index, double> credits;

  std::vector<double> roc;  // As Roc::curve(); empty where it does not apply.
  std::vector<double> open_set;

  // Adds the curve and the metrics of `pairs`, if they are of both kinds.
  std::optional<Roc> add_roc(const std::vector<ScoredPair>& pairs, double trials,
                             double false_accept_rate);
};

}  // namespace facespan
