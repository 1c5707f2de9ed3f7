#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "facespan/data/pairs.h"
#include "facespan/evaluate/breakdowns.h"
#include "facespan/evaluate/findings.h"
#include "facespan/evaluate/statistics.h"
#include "facespan/learn/neural_net.h"

namespace facespan {

// How a pipeline fared on some test samples.
struct Measured {
  std::vector<Metric> metrics;
  Curve roc;  // Means over the splits, with the thresholds as users read them.
  Curve open_set;

  const Metric* find(std::string_view name) const;  // Null if it was not measured.
};

struct CategoryResult : Measured {
  std::string category;
  std::vector<GalleryTrials> galleries;
};

// In the headline measure, or plain accuracy for a balanced one.
struct LearningPoint {
  Index training_rows = 0;
  double training = 0;
  Estimate test;
};

// How one pipeline, or the baseline, fared.
struct Result : Measured {
  std::string pipeline;  // As it was asked for.
  std::string label;     // The title that it was given, if any.
  std::string tuning;    // The way of tuning that was asked for, if any.

  std::vector<CategoryResult> by;  // For each category of the set.
  CategoryMatrix matrix;
  std::vector<QualityPoint> by_quality;
  std::vector<ScoredPair> worst_pairs;
  ScoreKind score;  // Of pairs; it has no name if there are none.

  std::vector<Tuning> tunings;              // What was chosen on each split.
  std::vector<RowPrediction> predictions;   // From all splits.
  std::map<Index, std::string> rejections;  // The test rows that it could not use, and why.

  // These are of the first split.
  std::optional<Model> first_model;  // If the evaluation is illustrated.
  std::vector<Epoch> history;        // Of a net's training.
  std::vector<LearningPoint> learning_curve;
  std::optional<GradientCheck> gradient_check;

  std::string title() const;  // The label or else the pipeline, and the tuning if any.

  // Each setting that was chosen, and on how many splits; the commonest first.
  std::vector<std::pair<std::string, int>> choices() const;
};

// Two results, by their positions.
struct Comparison {
  Index better = 0;
  Index worse = 0;
  double difference = 0;  // Never negative.
  double p_value = 1;     // Corrected for the number of comparisons.
  std::string measure;
  Index category = -1;  // Into Result::by; -1 for all the samples.

  bool is_significant() const { return p_value < 0.05; }
};

// Results that differ only in the value of one option.
struct Sweep {
  std::string title;  // Of the pipeline, with the values of its other lists.
  OpenOption option;
  std::vector<Index> results;  // For each value.
};

// What chance alone reaches. The lists have an item for each result.
struct PermutationTest {
  std::string measure;
  std::vector<std::vector<double>> by_chance;  // Its mean with each shuffle of the labels.
  std::vector<double> p_values;
  double p_value_of_best = 1;  // Allowing for its having been picked as the best.
};

struct Evaluation {
  EvaluationOptions options;
  std::string description;  // Protocol::description().
  std::string headline;     // Protocol::headline().
  std::string split;        // A split rule's text, "all", "pairs" or "scores".
  std::vector<Split> splits;
  Index copies_in_test = 0;  // Test rows, over all splits, that are copies of training rows.
  Index groups = 0;          // Of the set, if it is they that are resampled.
  bool of_people = false;    // Whether to speak of people and photos.

  Result baseline;
  std::vector<Result> results;    // In the order asked for.
  std::optional<Index> best = 0;  // A sweep has none, and no comparisons.
  std::vector<Sweep> sweeps;
  std::vector<Comparison> comparisons;              // Of every two results.
  std::vector<Comparison> comparisons_by_category;  // The same within each.
  std::optional<PermutationTest> permutation;
  std::vector<std::string> notes;  // What a reader of the metrics should know.

  // If not, there is only the rate of false matches to measure, and nothing to rank by.
  bool has_true_pairs() const { return headline != "false_match_rate"; }

  // Those in which results are set side by side in each category.
  std::vector<std::string> measures_by_category() const;
};

// Runs each pipeline on the same splits of the workspace's data. Tuning and fitting are given a
// split's training and validation rows, and never its test rows. Throws InputError, where it can
// before any long work, if an option or a pipeline does not suit the data.
//
// With `paired`, whose data the workspace must hold, it follows LFW's protocol: for each fold, the
// pipeline is fitted and the threshold chosen on the others. A pair with a photo that cannot be
// used is an error.
Evaluation evaluate(const Workspace& workspace, const EvaluationOptions& options,
                    const PairedPhotos* paired = nullptr);

}  // namespace facespan
