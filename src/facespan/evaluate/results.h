#pragma once

// From the findings of each split to a Result, and from results to a ranking.

#include "facespan/evaluate/evaluation.h"

namespace facespan {

// How a test is laid out, as far as that bears on its metrics. By default it is one fixed test.
struct Design {
  Roster roster;
  TrainingNoise training;
  double distinct_share = 1;  // Of the test samples: testing one again, or a copy, is no new trial.
  bool pools_splits = false;  // They are too small to be measured one by one.

  // Of `splits`, which are the evaluation's or like them.
  static Design of(const Dataset& data, const Evaluation& evaluation,
                   std::span<const Split> splits);
};

class ResultBuilder {
 public:
  ResultBuilder(const Scoring& scoring, Design design)
      : scoring_(scoring),
        design_(std::move(design)),
        categories_(design_.roster.categories.size()) {}

  void add(Findings findings);  // Those of the next split.
  void finish(Result& result);

 private:
  // The rounds of all the test samples, or of one category's.
  struct Rounds {
    std::vector<Round> all;  // Less their rates.
    std::map<std::string, ClusteredRate> rates;
    Findings pooled;  // Only the predictions.
  };

  void close_round();
  void measure(const Findings& findings, Rounds& rounds) const;
  Measured summarize(const Rounds& rounds, const Round& pooled, bool is_category) const;

  const Scoring& scoring_;
  Design design_;
  Findings open_;
  Rounds whole_;
  std::vector<Rounds> categories_;
  std::vector<GalleryTrials> galleries_;
  QualityTally qualities_;
  CategoryMatrix matrix_;
  std::vector<ScoredPair> worst_pairs_;
  ScoreKind score_;
  std::map<Index, std::string> rejections_;
};

// The mean of a measure, negated if it is an error, so that higher is better.
double merit_of(const Measured& result, std::string_view measure);

// Sets the evaluation's `best` and its comparisons.
void rank_results(Evaluation& evaluation, TrainingNoise training);

}  // namespace facespan
