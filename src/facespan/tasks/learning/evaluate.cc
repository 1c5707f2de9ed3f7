#include "facespan/tasks/learning/evaluate.h"

#include "facespan/core/advice.h"
#include "facespan/pipeline/networks.h"
#include "facespan/tasks/engine.h"
#include "facespan/tasks/recognizer.h"

namespace facespan {
namespace {

PipelineEvaluation evaluate_pipelines(LabelledSet set, const EvaluateOptions& given,
                                      const OnSkip& on_skip) {
  EvaluationOptions options = given;
  options.illustrated |= !given.report.empty();
  auto* source = std::get_if<DataSource>(&set);
  source ? source->validate(options) : options.validate();
  std::vector<PipelineOrAuto> pipelines(options.pipelines.size());
  std::ranges::transform(options.pipelines, pipelines.begin(), parse_pipeline_or_auto);
  refuse_unused_networks(pipelines, given.networks);

  const auto study = std::visit(
      [&](auto& samples) {
        return std::make_shared<const Study>(std::move(samples), given.networks);
      },
      set);
  if (!given.report.empty()) study->check_report_path(given.report, given.recipe);
  if (on_skip) std::ranges::for_each(study->data().skipped, on_skip);
  return {study, study->evaluate(options, given.workers), given.report, given.title, given.recipe};
}

// The data of a task that scores a ready detector or model, and so fits and splits nothing.
Path data_to_score(const LabelledSet& set, const EvaluateOptions& options) {
  const auto* source = std::get_if<DataSource>(&set);
  if (!source)
    throw InputError("{} takes files, not samples in memory", option_text("task", options.task));
  const EvaluationOptions usual;
  const DataOptions& reading = source->reading;
  refuse_given(
      {{"pipeline", !options.pipelines.empty()},
       {"split", !options.split.empty()},
       {"repeats", options.repeats != usual.repeats},
       {"tune", !options.tunings.empty()},
       {"metric", options.metric != usual.metric},
       {"strangers", options.strangers != 0},
       {"claims", !options.claims.empty()},
       {"false_accept_rate", options.false_accept_rate != usual.false_accept_rate},
       {"hide", options.hide != usual.hide},
       {"permutations", options.permutations != 0},
       {"learning_curve", options.learning_curve},
       {"report", options.illustrated || !options.report.empty()},
       {"title", !options.title.empty()},
       {"scheduler", options.workers != nullptr},
       {"encoder", !options.networks.encoder.empty()},
       {"test", !source->test.empty()},
       {"pairs", !source->pairs.empty()},
       {"label", !reading.label.empty()},
       {"group", !reading.group.empty()},
       {"per_class", reading.per_class != 0},
       {"shape", !reading.shape.empty()},
       {"votes", !reading.votes.empty()},
       {"classes", !reading.classes.empty()},
       {"positive", !reading.positive.empty()}},
      fmt::format("does not go with {}, which scores a ready {}", option_text("task", options.task),
                  options.task == "detect" ? "detector" : "model"));
  return source->data;
}

DetectorEvaluation evaluate_detection(const Path& data, const EvaluateOptions& options) {
  if (options.boxes.empty() && std::filesystem::is_directory(data)) {
    throw InputError("name the file of true boxes for {} with {}", data, option_text("boxes"));
  }
  const std::vector<BoxedPhoto> photos =
      options.boxes.empty() ? read_box_file(data) : read_box_file(options.boxes, data);
  const std::string name = options.networks.detector_name();
  return {evaluate_detector(*open_detector(options.networks), photos, options.overlap),
          name.empty() ? "default" : name};
}

PresenceEvaluation evaluate_presence_model(const Path& data, const EvaluateOptions& options) {
  if (options.model.empty())
    throw InputError("name the \"is it this person?\" model with {}", option_text("model"));
  const TrainedModel trained = load_model(options.model);
  const PresenceReader reader(trained, options.networks);
  return {evaluate_presence(reader, data), trained.model.pipeline.text(), reader.person()};
}

}  // namespace

Evaluated evaluate(LabelledSet set, const EvaluateOptions& options, const OnSkip& on_skip) {
  if (options.task != "detect") {
    refuse_given({{"boxes", !options.boxes.empty()},
                  {"overlap", options.overlap != DetectionScore::kLeastOverlap}},
                 "goes with " + option_text("task", "detect"));
  }
  if (options.task != "presence")
    refuse_given({{"model", !options.model.empty()}},
                 "goes with " + option_text("task", "presence"));
  const auto with_skips = [&](auto result) {
    if (on_skip) std::ranges::for_each(result.score.skipped, on_skip);
    return result;
  };
  if (options.task == "detect")
    return with_skips(evaluate_detection(data_to_score(set, options), options));
  if (options.task == "presence")
    return with_skips(evaluate_presence_model(data_to_score(set, options), options));
  return evaluate_pipelines(std::move(set), options, on_skip);
}

EvaluateOptions options_to_evaluate(Recognizer& recognizer) {
  EvaluateOptions options{{.pipelines = {"auto"}, .illustrated = true}};
  options.networks.detector = recognizer.engine().options().detector_name();
  // A model that is an encoder has no place in a pipeline, so its crops are left to `auto`.
  if (const std::string encoder = recognizer.engine().analyser().encoder().identity().name;
      !names_a_model(encoder)) {
    options.pipelines = {"face | embed | knn"};
    options.networks.encoder = encoder;
  }
  return options;
}

}  // namespace facespan
