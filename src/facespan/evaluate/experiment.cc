#include "facespan/evaluate/experiment.h"

#include <set>

#include "facespan/core/advice.h"
#include "facespan/core/parallel.h"
#include "facespan/core/progress.h"
#include "facespan/data/summary.h"
#include "facespan/evaluate/sweep.h"
#include "facespan/evaluate/training.h"
#include "facespan/learn/conv_net.h"

namespace facespan {
namespace {

// From this size on, one split at a time has all the threads and all the memory.
constexpr Index kLargeSet = 10'000;

bool fits_nothing(const Pipeline& pipeline) {
  const auto is_fixed = [](const Step& step) {
    return step.learner() != nullptr && step.learner()->fits_nothing;
  };
  return pipeline.open_options().empty() &&
         std::ranges::all_of(Plan::of(pipeline).steps, is_fixed) &&
         !Plan::of(pipeline).images.mirrors;
}

PipelineOrAuto parse_for_task(const std::string& text, const EvaluationOptions& options) {
  const Task task = options.parsed_task();
  PipelineOrAuto pipeline = parse_pipeline_or_auto(text);
  if (options.tests_all()) {
    if (pipeline && fits_nothing(*pipeline)) return pipeline;
    throw InputError(
        "'{}' needs samples to learn from, but here every sample is compared with every other; "
        "give a pipeline that only describes, such as 'face | embed'",
        text);
  }
  if (!pipeline || pipeline->has_estimator()) return pipeline;
  if (task == Task::kVerify) return Pipeline::parse(pipeline->text() + " | knn(metric=cosine)");
  throw InputError("'{}' ends in a vector; add an estimator, as in '{} | {}'", text, text,
                   task == Task::kComplete ? "ridge" : "knn");
}

std::vector<Entry> entries_of(std::span<const std::string> pipelines,
                              const EvaluationOptions& options) {
  std::vector<Entry> entries;
  for (const std::string& titled : pipelines) {
    const auto [title, text] = split_title(titled);
    const PipelineOrAuto pipeline = parse_for_task(text, options);
    const std::string line =
        text.find('\n') == std::string::npos || !pipeline ? text : Pipeline::parse(text).text();
    const bool is_tuned = !pipeline || !pipeline->open_options().empty();
    if (!is_tuned || options.tunings.empty()) {
      entries.push_back({line, pipeline, "", title});
      continue;
    }
    for (const std::string& tuning : options.tunings)
      entries.push_back({line, pipeline, tuning, title});
  }
  return entries;
}

void require_a_net(const std::vector<Entry>& entries) {
  const auto is_net = [](const Entry& entry) {
    return entry.pipeline && has_gradient(entry.pipeline->settings().front());
  };
  refuse_given({{"gradient_check", std::ranges::none_of(entries, is_net)}},
               "needs a pipeline that ends in logistic, mlp or cnn");
}

std::vector<Epoch> history_of(const Model& model) {
  if (const auto* net = model.estimator_as<NeuralNet>()) return net->history();
  if (const auto* net = model.estimator_as<ConvNet>()) return net->history();
  return {};
}

void hold_out_strangers(const Dataset& data, Evaluation& evaluation) {
  const EvaluationOptions& options = evaluation.options;
  const Index classes = std::ssize(data.classes);
  const Index count =
      std::max<Index>(std::lround(options.strangers * static_cast<double>(classes)), 1);
  if (classes - count < 2) {
    throw InputError("{} leaves fewer than two of the {} classes to learn; lower it or add classes",
                     option_text("strangers", fmt::to_string(options.strangers)), classes);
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

[[noreturn]] void refuse_single_samples(const Dataset& data, Task task) {
  const Path& file = data.samples.front().path;
  std::error_code unrelated;
  const bool is_by_name = std::filesystem::equivalent(file.parent_path(), data.source, unrelated);
  throw InputError(
      "each of the {} samples of {} is a class of its own, such as '{}', so no test sample's class "
      "can be in training\n{}{}",
      data.size(), data.source, data.classes.front(),
      is_by_name ? "The labels come from the files' names. Give each person a subfolder, or name "
                   "their photos as ada_1.jpg and ada_2.jpg."
                 : fmt::format("If the labels are not the classes, name the right column with {}; "
                               "else add samples.",
                               option_text("label")),
      task == Task::kVerify
          ? fmt::format(" If they are all different people, {} measures false matches.",
                        option_text("split", kAllSamples))
          : "");
}

// Every answer would be wrong, whatever the pipeline.
void require_learnable(const Dataset& data, const Evaluation& evaluation) {
  for (const Split& split : evaluation.splits) {
    const std::vector<Index> counts = data.class_counts(split.training);
    if (std::ranges::any_of(data.labels(split.test), [&](int label) { return counts[label] > 0; }))
      return;
  }
  const Split& split = evaluation.splits.front();
  const auto class_in = [&](const Rows& rows) {
    return data.classes[data.samples[rows.front()].label];
  };
  throw InputError(
      "no test sample's class is among the training samples, so none could be named rightly: '{}' "
      "is only tested, and '{}' only trained on\n{}",
      class_in(split.test), class_in(split.training),
      evaluation.split == "given"
          ? fmt::format(
                "Give a class the same name on both sides. If they are different people, use {}.",
                option_text("task", "verify"))
      : data.groups.empty()
          ? "The samples of each class are copies of one another, and stay on one side; add others."
          : fmt::format(
                "Each class lies within one group, and a group stays on one side; leave out {}.",
                option_text("group")));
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

Experiment::Experiment(const Workspace& workspace, const EvaluationOptions& options,
                       const PairedPhotos* paired)
    : workspace_(workspace), outline_{.options = options} {
  if (paired != nullptr) {
    plan_pairs(*paired);
  } else if (options.tests_all()) {
    plan_all();
  } else {
    plan_splits();
  }
  std::vector<std::string> pipelines = outline_.options.pipelines;
  if (options.sweep) outline_.sweeps = expand_lists(pipelines);
  entries_ = entries_of(pipelines, outline_.options);
  if (options.gradient_check) require_a_net(entries_);
  const Split& smallest = *std::ranges::min_element(
      splits(), {}, [](const Split& split) { return split.training.size(); });
  for (const Entry& entry : entries_) {
    if (entry.pipeline)
      check_pipeline(workspace, *entry.pipeline,
                     options.tests_all() ? smallest.test : smallest.training, fit_options(0));
  }
  const Dataset& data = workspace.data();
  const bool verifies = outline_.options.task == "verify";
  outline_.of_people = verifies ? data.has_images() && !data.has_clips() && !names_expressions(data)
                                : shows_people(data);
  if (!verifies && !data.groups.empty() && !Clusters::of(data).are_people)
    outline_.groups = std::ssize(data.groups);
  outline_.description = worded(protocol_->description(), outline_.of_people);
  outline_.headline = protocol_->headline();
  for (const Split& split : splits()) {
    outline_.copies_in_test +=
        std::ssize(copies_among(workspace.data(), split.test, split.training));
  }
}

void Experiment::plan_splits() {
  EvaluationOptions& options = outline_.options;
  options.validate();
  const Dataset& data = workspace_.data();
  const Task task = options.parsed_task();
  if (task != Task::kComplete && data.classes.size() < 2) {
    throw InputError("{} has only one class, '{}'; add samples of another", data.source,
                     data.classes[0]);
  }
  const SplitRule rule = rule_for(data, options);
  if (task != Task::kComplete && std::ssize(data.classes) == data.size() &&
      rule.kind != SplitRule::Kind::kGiven)
    refuse_single_samples(data, task);
  outline_.split = rule.text();
  outline_.splits = make_splits(data, data.all_rows(), rule, options.repeats, options.seed);
  if (options.pipelines.empty()) options.pipelines = {"auto"};
  const bool tests_claims = task == Task::kVerify && tests_by_claims(data, options, splits()[0]);
  if (task == Task::kClassify || tests_claims) require_learnable(data, outline_);
  if (options.strangers > 0) hold_out_strangers(data, outline_);
  protocol_ = task == Task::kClassify ? classification_protocol(workspace_, options)
              : task == Task::kVerify ? verification_protocol(workspace_, options, splits()[0])
                                      : completion_protocol(workspace_, options);
}

void Experiment::plan_all() {
  EvaluationOptions& options = outline_.options;
  options.validate();
  const Dataset& data = workspace_.data();
  if (data.has_identities ? data.classes.size() < 2 : data.size() < 2)
    throw InputError("{} has only one person, '{}'; add samples of another", data.source,
                     data.classes[0]);
  refuse_given({{"group", !data.groups.empty()}},
               "shapes the splits, but here every sample is compared with every other");
  outline_.split = kAllSamples;
  outline_.splits = {{.test = data.all_rows()}};
  if (options.pipelines.empty()) options.pipelines = {"face | embed"};
  protocol_ = all_pairs_protocol(workspace_, options);
}

void Experiment::plan_pairs(const PairedPhotos& paired) {
  EvaluationOptions& options = outline_.options;
  options.task = "verify";
  options.validate();
  outline_.split = "pairs";
  outline_.splits = splits_of(paired);
  // `auto` picks a method for the people that it trains on, and these pairs are of other people.
  if (options.pipelines.empty()) options.pipelines = {"face | embed"};
  protocol_ = listed_pairs_protocol(workspace_, options, paired.pairs);
}

FitOptions Experiment::fit_options(Index split) const {
  const EvaluationOptions& options = outline_.options;
  FitOptions fit{.seed = options.seed + split};
  if (options.parsed_task() == Task::kComplete) fit.hidden = parse_half(options.hide);
  return fit;
}

TuningOptions Experiment::tuning_options(const Entry& entry, Index split) const {
  TuningOptions tuning = parse_tuning(entry.tuning);
  tuning.balanced = outline_.options.metric == "balanced_accuracy";
  tuning.fit = fit_options(split);
  return tuning;
}

Tuning Experiment::choose(const Entry& entry, Index split) const {
  if (outline_.options.tests_all()) return {.best = entry.pipeline.value()};
  return choose_pipeline(workspace_, entry.pipeline, splits()[split].training,
                         splits()[split].validation, tuning_options(entry, split));
}

Model Experiment::fit(const Pipeline& setting, Index split) const {
  // With no training rows the pipeline fits nothing, and learns from these only their size.
  const Split& rows = splits()[split];
  return fit_model(workspace_, setting, outline_.options.tests_all() ? rows.test : rows.training,
                   fit_options(split));
}

Attempt Experiment::attempt(Tuning chosen, Index split) const {
  Model model = fit(chosen.best, split);
  Attempt result{std::move(chosen), protocol_->test(model, splits()[split], split)};
  if (split == 0) result.history = history_of(model);
  if (split == 0 && outline_.options.illustrated) result.model = std::move(model);
  return result;
}

void attempt_here(const Experiment& experiment, const TakeAttempt& take) {
  const Dataset& data = experiment.workspace().data();
  const Index splits = std::ssize(experiment.splits());
  const bool is_large = data.size() >= kLargeSet;
  for (Index position = 0; position < std::ssize(experiment.entries()); ++position) {
    const Entry& entry = experiment.entries()[position];
    const auto make = [&](Index i) { return experiment.attempt(experiment.choose(entry, i), i); };
    // Describes the samples now, on all threads.
    if (entry.pipeline) experiment.workspace().rejections(*entry.pipeline, data.all_rows());

    if (splits > 1 && !is_large) {
      Progress progress(fmt::format("Evaluating {:.40}", entry.text), splits);
      parallel_stream(splits, make, [&](Index i, Attempt done) {
        take(position, i, std::move(done));
        progress.advance();
      });
      continue;
    }
    for (Index i = 0; i < splits; ++i) {  // The pipeline's own steps report the progress.
      if (is_large) note("Evaluating {}, split {} of {}", entry.text, i + 1, splits);
      take(position, i, make(i));
    }
  }
}

}  // namespace facespan
