#include "facespan/tasks/learning/train.h"

#include "facespan/core/advice.h"
#include "facespan/media/outputs.h"

namespace facespan {
namespace {

TrainingOptions training_options(const TrainOptions& given, const DataOptions& reading) {
  const auto& [pipeline, task, hide, tune, metric, open_set, false_match_rate, seed, networks,
               output] = given;
  if (task != "classify" && task != "complete") {
    throw InputError("{} is classify or complete, not '{}'", option_text("task"), task);
  }
  if (task == "complete") {
    refuse_given({{"metric", metric != TrainOptions().metric}},
                 "goes with " + option_text("task", "classify"));
  } else {
    refuse_given({{"hide", !hide.empty()}}, "needs " + option_text("task", "complete"));
  }
  if (metric != "accuracy" && metric != "balanced_accuracy") {
    throw InputError("{} is accuracy or balanced_accuracy, not '{}'", option_text("metric"),
                     metric);
  }
  TrainingOptions result{parse_tuning(tune), open_set, false_match_rate, !reading.positive.empty()};
  result.tuning.balanced = metric == "balanced_accuracy";
  result.tuning.fit.seed = seed;
  if (task == "complete") result.tuning.fit.hidden = parse_half(hide.empty() ? "right" : hide);
  // With a positive class, strangers already have a class.
  if (!open_set && result.has_positive) result.open_set = false;
  return result;
}

}  // namespace

Trained train(const LabelledSet& set, const TrainOptions& options, const OnSkip& on_skip) {
  const auto* source = std::get_if<DataSource>(&set);
  const DataOptions reading = source ? source->reading : DataOptions();
  const TrainingOptions training = training_options(options, reading);
  const PipelineOrAuto asked = parse_pipeline_or_auto(options.pipeline);
  refuse_unused_networks({&asked, 1}, options.networks);
  options.networks.search.refuse("is not kept in a model");
  if (source)
    refuse_given({{"test", !source->test.empty()}, {"pairs", !source->pairs.empty()}},
                 "is for evaluating");

  const Dataset read = source ? read_dataset(source->data, reading) : Dataset();
  const Dataset& data = source ? read : std::get<Dataset>(set);
  if (!options.output.empty()) {
    std::vector<Path> inputs = data.files();
    inputs.push_back(reading.votes);
    ProtectedInputs(inputs).check(options.output);
    check_model_path(options.output);
  }
  if (on_skip) std::ranges::for_each(data.skipped, on_skip);

  Trained result{train_model(Workspace(data, options.networks), asked, training), options.output,
                 data.skipped, data.passed_over};
  if (!options.output.empty()) save_model(result.trained, options.output);
  for (const auto& [row, cause] : result.rejected) {
    result.skipped.push_back({data.samples[row].name, cause});
    if (on_skip) on_skip(result.skipped.back());
  }
  return result;
}

}  // namespace facespan
