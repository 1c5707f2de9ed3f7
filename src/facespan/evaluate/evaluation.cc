#include "facespan/evaluate/evaluation.h"

#include "facespan/core/advice.h"
#include "facespan/core/progress.h"
#include "facespan/evaluate/caveats.h"
#include "facespan/evaluate/experiment.h"
#include "facespan/evaluate/permutation.h"
#include "facespan/evaluate/results.h"

namespace facespan {
namespace {

constexpr Index kMaxRowsForUnaskedLearningCurve = 1000;

// Adds the results to an experiment's outline.
class Evaluator {
 public:
  explicit Evaluator(const Experiment& experiment)
      : experiment_(experiment),
        workspace_(experiment.workspace()),
        data_(workspace_.data()),
        protocol_(experiment.protocol()),
        options_(experiment.outline().options),
        splits_(experiment.splits()),
        evaluation_(experiment.outline()),
        design_(Design::of(data_, evaluation_, splits_)) {}

  void take(const Entry& entry, Index split, Attempt done) {
    if (split == 0) {
      evaluation_.results.push_back({.pipeline = entry.text,
                                     .label = entry.title,
                                     .tuning = entry.tuning,
                                     .first_model = std::move(done.model),
                                     .history = std::move(done.history)});
      builder_.emplace(protocol_, design_);
    }
    Result& result = evaluation_.results.back();
    result.tunings.push_back(std::move(done.tuning));
    builder_->add(std::move(done.findings));
    if (split + 1 < std::ssize(splits_)) return;

    builder_->finish(result);
    if (!data_.has_identities) refuse_people_as_categories(result);
    if (!result.find(evaluation_.headline)) {
      throw InputError("no split gave '{}' enough test samples to measure its {}; test on more",
                       entry.text, evaluation_.headline);
    }
  }

  Evaluation finish() && {
    evaluation_.baseline = evaluate_baseline();
    if (options_.sweep) {
      evaluation_.best.reset();
    } else {
      rank_results(evaluation_, design_.training);
    }
    if (traces_learning()) {
      for (Result& result : evaluation_.results)
        result.learning_curve = learning_curve_of(result.tunings[0].best);
    }
    for (Result& result : evaluation_.results) {
      const Pipeline& pipeline = result.tunings[0].best;
      if (options_.gradient_check && has_gradient(pipeline)) {
        result.gradient_check =
            check_gradient(workspace_, pipeline, splits_[0].training, experiment_.fit_options(0));
      }
    }
    if (options_.permutations > 0)
      evaluation_.permutation = test_by_permutation(workspace_, evaluation_);
    evaluation_.notes = caveats(workspace_, evaluation_);
    return std::move(evaluation_);
  }

 private:
  // A folder for each person looks like a folder for each group, until the faces are compared.
  void refuse_people_as_categories(const Result& result) const {
    Index pairs = 0;
    Index passed = 0;
    for (const auto& [categories, cell] : result.matrix) {
      if (categories.first != categories.second) continue;
      pairs += cell.impostors;
      passed += cell.stated_false_matches;
    }
    if (2 * passed <= pairs) return;
    throw InputError(
        "most pairs within the groups of {} show one person, so the groups seem to be people; "
        "leave out {}, or for each person's rates list the photos in a CSV with the columns path "
        "and person, and give {}",
        data_.source, option_text("by"), option_text("by", "person"));
  }

  Result evaluate_baseline() const {
    Result result{.pipeline = worded(protocol_.baseline_name(), evaluation_.of_people)};
    ResultBuilder builder(protocol_, design_);
    for (Index i = 0; i < std::ssize(splits_); ++i) {
      builder.add(protocol_.test_baseline(evaluation_.results[0].tunings[i].best, splits_[i], i));
    }
    builder.finish(result);
    return result;
  }

  // The first `share` of each class, in one random order, so that each part holds the one before.
  Rows part_of(const Rows& training, double share) const {
    const std::vector<Index> counts = data_.class_counts(training);
    std::vector<double> taken(counts.size());
    Random random = random_stream(options_.seed);
    Rows part;
    for (const Index i : permutation(std::ssize(training), random)) {
      const int label = data_.samples[training[i]].label;
      if (taken[label]++ < share * static_cast<double>(counts[label]) - 1e-9)
        part.push_back(training[i]);
    }
    std::ranges::sort(part);
    return part;
  }

  bool traces_learning() const {
    if (options_.parsed_task() == Task::kVerify || evaluation_.split == "loo") {
      if (options_.learning_curve) note("There is no learning curve for verifying or for loo.");
      return false;
    }
    const bool is_small = std::ssize(splits_[0].training) <= kMaxRowsForUnaskedLearningCurve;
    return options_.learning_curve || (options_.illustrated && is_small && !options_.sweep);
  }

  std::vector<LearningPoint> learning_curve_of(const Pipeline& pipeline) const {
    const std::string name = options_.parsed_task() == Task::kComplete ? "rmse" : "accuracy";
    std::vector<LearningPoint> curve;
    for (const double share : {0.1, 0.2, 0.4, 0.6, 0.8, 1.0}) {
      const Split split{.training = part_of(splits_[0].training, share), .test = splits_[0].test};
      if (!curve.empty() && curve.back().training_rows == std::ssize(split.training)) continue;
      ResultBuilder builder(protocol_, Design::of(data_, evaluation_, {&split, 1}));
      try {
        builder.add(protocol_.test(
            fit_model(workspace_, pipeline, split.training, experiment_.fit_options(0)), split, 0));
      } catch (const InputError&) {
        continue;  // Too few rows for this pipeline, as for its number of components.
      }
      Result point;
      builder.finish(point);
      const Metric* training = point.find("training_" + name);
      if (const Metric* test = point.find(name); training && test)
        curve.push_back({std::ssize(split.training), training->estimate.mean, test->estimate});
    }
    return curve;
  }

  const Experiment& experiment_;
  const Workspace& workspace_;
  const Dataset& data_;
  const Protocol& protocol_;
  const EvaluationOptions& options_;
  const std::vector<Split>& splits_;
  Evaluation evaluation_;
  Design design_;
  std::optional<ResultBuilder> builder_;  // For the last of the results.
};

}  // namespace

Evaluation conclude(const Experiment& experiment,
                    const std::function<void(const TakeAttempt&)>& attempt_all) {
  Evaluator evaluator(experiment);
  attempt_all([&](Index entry, Index split, Attempt done) {
    evaluator.take(experiment.entries()[entry], split, std::move(done));
  });
  return std::move(evaluator).finish();
}

Evaluation evaluate(const Workspace& workspace, const EvaluationOptions& options,
                    const PairedPhotos* paired) {
  const Experiment experiment(workspace, options, paired);
  return conclude(experiment, [&](const TakeAttempt& take) { attempt_here(experiment, take); });
}

}  // namespace facespan
