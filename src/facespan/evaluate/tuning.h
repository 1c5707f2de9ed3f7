#pragma once

// Choosing among settings with the training rows alone.

#include <optional>
#include <string>
#include <vector>

#include "facespan/data/splits.h"
#include "facespan/pipeline/fitting.h"

namespace facespan {

struct TuningOptions {
  // How the training rows are split again. Unset: the validation rows if there are any; else
  // leave-one-out where that needs no refitting; else up to five folds; or, from 10,000 rows, one
  // holdout.
  std::optional<SplitRule> rule;
  int repeats = 1;

  bool balanced = false;  // Judges by balanced accuracy instead of accuracy.
  FitOptions fit;
};

// How one setting fared, in the measure that Tuning::measure names.
struct Trial {
  Pipeline setting;
  double training = 0;  // On up to 500 of the rows that it was fitted on.
  double validation = 0;

  // The mean margin of the true class's score over the best other, in standard deviations of that
  // margin. It settles ties, which are the rule where nearly every row is right.
  double clearance = 0;
};

// One open option, with the others held at their best values.
struct TunedOption {
  std::string stage;
  std::string name;
  std::vector<std::string> values;
  std::vector<double> training;
  std::vector<double> validation;
  std::size_t best = 0;
  bool at_edge = false;  // The best is the least or the greatest, so a better may lie beyond.

  std::string edge_note() const;  // A sentence that says so.
};

struct Tuning {
  Pipeline best;        // With no open option.
  std::string measure;  // "accuracy", "balanced_accuracy" or "rmse".
  std::string method;   // "kfold:5", "loo", "validation rows"; empty if none was tried.
  std::vector<TunedOption> options;  // Empty if none was open.

  // From `auto` only.
  std::vector<Trial> candidates;      // Each at its best setting, the winner first.
  std::vector<std::string> left_out;  // Sentences that name a candidate and why it did not run.
};

// Settles the pipeline's open options; one with none comes back as it is. It fits on `training`
// alone, and scores on that or on `validation`, which may be empty. A pipeline that ends in a
// vector is judged by the nearest neighbour under the cosine. Any thread may call it.
Tuning tune(const Workspace& workspace, const Pipeline& pipeline, std::span<const Index> training,
            std::span<const Index> validation, const TuningOptions& options = {});

struct Trials {
  std::vector<Trial> all;  // One for each setting, in order.
  std::string measure;
  std::string method;

  std::pair<double, double> merit(const Trial& trial) const;  // Higher is better.
  std::size_t best() const;
};

// Whether there are classes to tell apart, with rows enough to hold some out.
bool can_tune(const Dataset& data, std::span<const Index> rows);

// At most so many of the rows, at even steps.
Rows evenly_chosen(std::span<const Index> rows, Index most);

// Scores the settings, each of which ends in an estimator and can use all of the rows.
Trials run_trials(const Workspace& workspace, std::span<const Pipeline> settings,
                  std::span<const Index> training, std::span<const Index> validation,
                  const TuningOptions& options);

// The positions of the pipeline's settings, in at most so many shards that can be tried apart with
// little work done twice.
using Shard = std::vector<std::size_t>;
std::vector<Shard> shards_of(const Pipeline& pipeline, Index most);

// The trials that tune() would make of one shard. The pipeline must end in an estimator.
Trials try_shard(const Workspace& workspace, const Pipeline& pipeline, const Shard& shard,
                 std::span<const Index> training, std::span<const Index> validation,
                 const TuningOptions& options);

// What trials of each of the pipeline's settings come to.
Tuning tuning_of(const Pipeline& pipeline, const Trials& trials);

}  // namespace facespan
