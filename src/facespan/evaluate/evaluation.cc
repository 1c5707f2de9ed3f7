#include "facespan/evaluate/evaluation.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "facespan/core/parallel.h"
#include "facespan/core/progress.h"
#include "facespan/core/text.h"
#include "facespan/data/summary.h"
#include "facespan/evaluate/auto.h"
#include "facespan/evaluate/caveats.h"
#include "facespan/evaluate/protocol.h"
#include "facespan/evaluate/results.h"

namespace facespan {
namespace {

// From this size on, one split at a time has all the threads and all the memory.
constexpr Index kLargeSet = 10'000;
constexpr Index kMaxRowsForUnaskedLearningCurve = 1000;

// A pipeline to evaluate, with one way of tuning it.
struct Entry {
  std::string text;
  PipelineOrAuto pipeline;
  std::string tuning;
};

PipelineOrAuto parse_for_task(const std::string& text, Task task) {
  PipelineOrAuto pipeline = parse_pipeline_or_auto(text);
  if (!pipeline || pipeline->has_estimator()) return pipeline;
  if (task == Task::kVerify) return Pipeline::parse(pipeline->text() + " | knn(metric=cosine)");
  throw InputError("'{}' ends in a vector; add an estimator, as in '{} | {}'", text, text,
                   task == Task::kComplete ? "ridge" : "knn");
}

std::vector<Entry> entries_of(const EvaluationOptions& options) {
  std::vector<Entry> entries;
  for (const std::string& text : options.pipelines) {
    const PipelineOrAuto pipeline = parse_for_task(text, options.parsed_task());
    const std::string line =
        text.find('\n') == std::string::npos || !pipeline ? text : Pipeline::parse(text).text();
    const bool is_tuned = !pipeline || !pipeline->open_options().empty();
    if (!is_tuned || options.tunings.empty()) {
      entries.push_back({line, pipeline});
      continue;
    }
    for (const std::string& tuning : options.tunings) entries.push_back({line, pipeline, tuning});
  }
  return entries;
}

// Fills in an Evaluation whose options and splits are set.
class Evaluator {
 public:
  Evaluator(const Workspace& workspace, const Protocol& protocol, Evaluation& evaluation)
      : workspace_(workspace),
        data_(workspace.data()),
        protocol_(protocol),
        evaluation_(evaluation),
        options_(evaluation.options),
        splits_(evaluation.splits) {}

  void run() {
    const std::vector<Entry> entries = entries_of(options_);
    const Split& smallest = *std::ranges::min_element(
        splits_, {}, [](const Split& split) { return split.training.size(); });
    for (const Entry& entry : entries) {
      if (entry.pipeline)
        check_pipeline(workspace_, *entry.pipeline, smallest.training, fit_options(0));
    }
    evaluation_.description = protocol_.description();
    evaluation_.headline = protocol_.headline();
    for (const Split& split : splits_) {
      evaluation_.copies_in_test += std::ssize(copies_among(data_, split.test, split.training));
    }
    for (const Entry& entry : entries) evaluation_.results.push_back(evaluate_entry(entry));
    evaluation_.baseline = evaluate_baseline();
    rank_results(evaluation_);
    const bool is_small = std::ssize(splits_[0].training) <= kMaxRowsForUnaskedLearningCurve;
    if (options_.learning_curve || (options_.illustrated && is_small)) trace_learning_curve();
    evaluation_.notes = caveats(data_, evaluation_);
  }

 private:
  struct Attempt {
    Tuning tuning;
    std::optional<Model> model;
    Findings findings;
  };

  FitOptions fit_options(Index split) const {
    FitOptions fit{.seed = options_.seed + split};
    if (options_.parsed_task() == Task::kComplete) fit.hidden = parse_half(options_.hide);
    return fit;
  }

  Attempt attempt(const Entry& entry, Index index) const {
    const Split& split = splits_[index];
    TuningOptions tuning = parse_tuning(entry.tuning);
    tuning.balanced = options_.metric == "balanced_accuracy";
    tuning.fit = fit_options(index);
    Attempt result{
        choose_pipeline(workspace_, entry.pipeline, split.training, split.validation, tuning)};
    Model model = fit_model(workspace_, result.tuning.best, split.training, tuning.fit);
    result.findings = protocol_.test(model, split, index);
    if (index == 0 && options_.illustrated) result.model = std::move(model);
    return result;
  }

  Result evaluate_entry(const Entry& entry) {
    const bool is_large = data_.size() >= kLargeSet;
    // Describes the samples now, on all threads.
    if (entry.pipeline) workspace_.rejections(*entry.pipeline, data_.all_rows());
    Result result{.pipeline = entry.text, .tuning = entry.tuning};
    ResultBuilder builder(data_, protocol_, evaluation_);
    std::optional<Progress> progress;  // With one split, the pipeline's own steps tell more.
    if (splits_.size() > 1 && !is_large)
      progress.emplace(fmt::format("Evaluating {:.40}", entry.text), splits_.size());
    const auto take = [&](Index /*index*/, Attempt done) {
      result.tunings.push_back(std::move(done.tuning));
      if (done.model) result.first_model = std::move(done.model);
      builder.add(done.findings);
      if (progress) progress->advance();
    };
    if (progress) {
      parallel_stream(std::ssize(splits_), [&](Index i) { return attempt(entry, i); }, take);
    } else {
      for (Index i = 0; i < std::ssize(splits_); ++i) {
        if (is_large) note("Evaluating {}, split {} of {}", entry.text, i + 1, splits_.size());
        take(i, attempt(entry, i));
      }
    }
    builder.finish(result);
    if (!result.find(evaluation_.headline)) {
      throw InputError("no split gave '{}' enough test samples to measure its {}; test on more",
                       entry.text, evaluation_.headline);
    }
    return result;
  }

  Result evaluate_baseline() const {
    Result result{.pipeline = protocol_.baseline_name()};
    ResultBuilder builder(data_, protocol_, evaluation_);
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

  void trace_learning_curve() {
    if (options_.parsed_task() == Task::kVerify || evaluation_.split == "loo") return;
    const std::string name = options_.parsed_task() == Task::kComplete ? "rmse" : "accuracy";
    const Pipeline& pipeline = evaluation_.results[evaluation_.best].tunings[0].best;
    std::vector<LearningPoint>& curve = evaluation_.learning_curve;
    for (const double share : {0.1, 0.2, 0.4, 0.6, 0.8, 1.0}) {
      const Split split{.training = part_of(splits_[0].training, share), .test = splits_[0].test};
      if (!curve.empty() && curve.back().training_rows == std::ssize(split.training)) continue;
      try {
        const Findings findings = protocol_.test(
            fit_model(workspace_, pipeline, split.training, fit_options(0)), split, 0);
        curve.push_back({std::ssize(split.training),
                         value_of(findings.measures, "training_" + name),
                         value_of(protocol_.measure(findings).measures, name)});
      } catch (const InputError&) {
        continue;  // Too few rows for this pipeline, as for its number of components.
      }
    }
  }

  static double value_of(const std::vector<Measure>& measures, const std::string& name) {
    const auto found = std::ranges::find(measures, name, &Measure::name);
    return found == measures.end() ? NAN : found->value;
  }

  const Workspace& workspace_;
  const Dataset& data_;
  const Protocol& protocol_;
  Evaluation& evaluation_;
  const EvaluationOptions& options_;
  const std::vector<Split>& splits_;
};

void hold_out_strangers(const Dataset& data, Evaluation& evaluation) {
  const EvaluationOptions& options = evaluation.options;
  const Index classes = std::ssize(data.classes);
  const Index count =
      std::max<Index>(std::lround(options.strangers * static_cast<double>(classes)), 1);
  if (classes - count < 2) {
    throw InputError(
        "--strangers {} leaves fewer than two of the {} classes to learn; lower it or add classes",
        options.strangers, classes);
  }
  Random random = random_stream(options.seed, kMaxSplits);  // The splits took the lower streams.
  for (Split& split : evaluation.splits) {
    const std::vector<Index> place = permutation(classes, random);
    const auto is_stranger = [&](Index row) { return place[data.samples[row].label] < count; };
    std::erase_if(split.training, is_stranger);
    std::erase_if(split.validation, is_stranger);
  }
}

SplitRule rule_for(const Dataset& data, const EvaluationOptions& options) {
  if (!options.split.empty()) return SplitRule::parse(options.split);
  const Index training = std::ssize(data.rows_in(Part::kTraining));
  return SplitRule::parse(training > 0 && training < data.size() ? "given" : "kfold");
}

// No photo of a fold's pairs is trained on, nor any copy of one, whatever other folds list it.
std::vector<Split> splits_of(const PairedPhotos& paired) {
  std::vector<std::set<Index>> tested(paired.folds);
  for (const PhotoPair& pair : paired.pairs) {
    for (const std::optional<Index> row : {pair.first, pair.second}) {
      if (row) tested[pair.fold].insert(*row);
    }
  }
  std::vector<Split> splits;
  for (const std::set<Index>& rows : tested) {
    Split split{.training = paired.data.all_rows(), .test = {rows.begin(), rows.end()}};
    const Rows barred = copies_among(paired.data, split.training, split.test);
    std::erase_if(split.training,
                  [&](Index row) { return std::ranges::binary_search(barred, row); });
    splits.push_back(std::move(split));
  }
  return splits;
}

}  // namespace

Evaluation evaluate(const Workspace& workspace, const EvaluationOptions& options) {
  options.validate();
  const Dataset& data = workspace.data();
  const Task task = options.parsed_task();
  if (task != Task::kComplete && data.classes.size() < 2) {
    throw InputError("{} has only one class, '{}'; add samples of another", data.source,
                     data.classes[0]);
  }
  const SplitRule rule = rule_for(data, options);
  Evaluation evaluation{
      .options = options,
      .split = rule.text(),
      .splits = make_splits(data, data.all_rows(), rule, options.repeats, options.seed)};
  if (options.pipelines.empty()) evaluation.options.pipelines = {"auto"};
  if (options.strangers > 0) hold_out_strangers(data, evaluation);
  const std::unique_ptr<Protocol> protocol =
      task == Task::kClassify ? classification_protocol(workspace, options)
      : task == Task::kVerify ? verification_protocol(workspace, options, evaluation.splits[0])
                              : completion_protocol(workspace, options);
  Evaluator(workspace, *protocol, evaluation).run();
  return evaluation;
}

Evaluation evaluate_pairs(const Workspace& workspace, const PairedPhotos& paired,
                          const EvaluationOptions& options) {
  Evaluation evaluation{.options = options, .split = "pairs", .splits = splits_of(paired)};
  evaluation.options.task = "verify";
  evaluation.options.validate();
  // `auto` picks a method for the people that it trains on, and these pairs are of other people.
  if (options.pipelines.empty()) evaluation.options.pipelines = {"face | embed"};
  Evaluator(workspace, *listed_pairs_protocol(workspace, options, paired.pairs), evaluation).run();
  return evaluation;
}

}  // namespace facespan
