#pragma once

// What testing a model finds, and the metrics that are made of it.

#include <map>
#include <string>
#include <vector>

#include "facespan/evaluate/evaluation_options.h"
#include "facespan/evaluate/predictions.h"
#include "facespan/evaluate/roc.h"
#include "facespan/evaluate/roster.h"
#include "facespan/evaluate/statistics.h"

namespace facespan {

// Metrics on training rows are taken on no more than this many, spread evenly.
constexpr Index kMaxTrainingRowsScored = 2000;

struct Measure {
  std::string name;
  double value = 0;
  double trials = 0;    // For a share, how many independent trials it rests on; else zero.
  ClusteredMean terms;  // If it is a mean over test samples or pairs. Their weights add up to 1.
};

// The share of the predictions that `counts`.
Measure share_of(std::string name, std::span<const RowPrediction> predictions,
                 const std::function<int(const RowPrediction&)>& cluster_of,
                 const std::function<bool(const RowPrediction&)>& counts = &RowPrediction::right);

// How a category's strangers and known faces fared against random galleries of its own people.
struct GalleryTrials {
  int category = 0;
  int people = 0;  // In each gallery, from one photo each.
  Index strangers = 0;
  Index strangers_named = 0;
  Index known = 0;
  Index known_named = 0;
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

  // If `pairs` are only a sample, further ones within a category, for that category's own figures.
  std::vector<ScoredPair> category_pairs;

  ScoreKind score;               // Of those three lists.
  std::vector<float> qualities;  // Of the test faces.
  std::vector<GalleryTrials> galleries;

  // Genuine for a known person's row, which fails if it was misnamed; else a stranger's.
  std::vector<ScoredPair> open_set;

  std::vector<FillError> fills;

  void append(Findings more);

  // Those that lie within each category, less what was measured on training rows.
  std::vector<Findings> by_category(const Roster& roster) const;
};

// The metrics of one test of one pipeline.
struct Round {
  std::vector<Measure> measures;

  // The counts behind some of the measures, for adding up over the splits.
  std::map<std::string, ClusteredRate> rates;

  Curve roc;  // Empty where it does not apply.
  Curve open_set;

  void add_roc(const Roc& curve, std::span<const ScoredPair> pairs, double trials,
               double false_accept_rate);

  // Adds it as a measure, if it has a trial.
  void add_rate(const std::string& name, ClusteredRate rate);

  // The shares of known people named rightly and of strangers named, by the pairs' decisions.
  void add_naming(std::span<const ScoredPair> faces);
};

// How findings become metrics. Any thread may call it.
class Scoring {
 public:
  virtual ~Scoring() = default;

  // Chooses the thresholds, from all the findings of a test, and judges the pairs by them.
  virtual void judge(Findings& /*findings*/) const {}

  // Of those findings, or of a part of them.
  virtual Round measure(const Findings& findings) const = 0;
};

}  // namespace facespan
