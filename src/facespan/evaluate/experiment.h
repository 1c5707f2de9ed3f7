#pragma once

#include <memory>
#include <string>
#include <vector>

#include "facespan/evaluate/auto.h"
#include "facespan/evaluate/evaluation.h"
#include "facespan/evaluate/protocol.h"

namespace facespan {

// A pipeline to evaluate, with one way of tuning it.
struct Entry {
  std::string text;
  PipelineOrAuto pipeline;
  std::string tuning;
  std::string title;
};

// How one entry fared on one split.
struct Attempt {
  Tuning tuning;
  Findings findings;
  std::vector<Epoch> history;  // These two are kept only from the first split,
  std::optional<Model> model;  // and this only for a report.
};

// The splits, entries and protocol of an evaluation. They follow from the data and the options
// alone, so every machine that has those makes the same. Any thread may call it.
class Experiment {
 public:
  // With `paired`, whose data the workspace must hold, it follows LFW's protocol. Both must outlive
  // it. Throws InputError if an option or a pipeline does not suit the data.
  Experiment(const Workspace& workspace, const EvaluationOptions& options,
             const PairedPhotos* paired = nullptr);
  Experiment(const Experiment&) = delete;
  Experiment& operator=(const Experiment&) = delete;

  const Workspace& workspace() const { return workspace_; }
  const Protocol& protocol() const { return *protocol_; }
  const std::vector<Entry>& entries() const { return entries_; }
  const std::vector<Split>& splits() const { return outline_.splits; }
  const Evaluation& outline() const { return outline_; }  // All but the results.

  FitOptions fit_options(Index split) const;
  TuningOptions tuning_options(const Entry& entry, Index split) const;

  // These two are given a split's training and validation rows, and never its test rows.
  Tuning choose(const Entry& entry, Index split) const;
  Model fit(const Pipeline& setting, Index split) const;

  // Fits what was chosen, and tests it.
  Attempt attempt(Tuning chosen, Index split) const;

 private:
  void plan_splits();
  void plan_all();
  void plan_pairs(const PairedPhotos& paired);

  const Workspace& workspace_;
  Evaluation outline_;
  std::unique_ptr<Protocol> protocol_;
  std::vector<Entry> entries_;
};

// Takes each entry's attempts in turn, split by split.
using TakeAttempt = std::function<void(Index entry, Index split, Attempt)>;

// Makes every attempt on this machine's threads.
void attempt_here(const Experiment& experiment, const TakeAttempt& take);

// The evaluation that comes of the attempts that `attempt_all` hands over.
Evaluation conclude(const Experiment& experiment,
                    const std::function<void(const TakeAttempt&)>& attempt_all);

}  // namespace facespan
