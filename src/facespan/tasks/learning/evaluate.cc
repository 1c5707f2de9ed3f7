#include "facespan/tasks/learning/evaluate.h"

#include <fmt/ranges.h>

#include "facespan/core/advice.h"
#include "facespan/core/atomic_file.h"
#include "facespan/core/progress.h"
#include "facespan/evaluate/listed_scores.h"
#include "facespan/media/outputs.h"
#include "facespan/nets/catalogue.h"
#include "facespan/pipeline/networks.h"
#include "facespan/tasks/engine.h"
#include "facespan/tasks/recognizer.h"

namespace facespan {
namespace {

std::string columns_of(const EvaluateOptions& options) {
  return fmt::to_string(fmt::join(options.by, ","));
}

void check_outputs(const EvaluateOptions& options, std::vector<Path> inputs) {
  if (!options.figures.empty()) require_writable(options.figures / "chart.svg");
  if (options.report.empty() && options.curves.empty()) return;
  inputs.insert(inputs.end(), {options.recipe, options.gallery, options.boxes});
  const ProtectedInputs protected_inputs(inputs);
  if (const Path& report = options.report; !report.empty()) {
    if (extension_of(report) != ".html" && extension_of(report) != ".htm") {
      throw InputError("the report is a web page, so its name must end in .html, which {} does not",
                       report);
    }
    protected_inputs.check(report);
  }
  if (options.curves.empty()) return;
  if (extension_of(options.curves) != ".csv")
    throw InputError("the curves are a table, so its name must end in .csv, which {} does not",
                     options.curves);
  protected_inputs.check(options.curves);
  require_replaceable(options.curves, kCurvesHeader);
}

// Has the gallery's own networks and rule tried on all the samples.
void take_gallery(EvaluateOptions& options) {
  if (options.task != "verify")
    refuse_given({{"gallery", true}}, "goes with " + option_text("task", "verify"));
  refuse_given({{"pipeline", !options.pipelines.empty()},
                {"encoder", !options.encoders.empty()},
                {"split", !options.split.empty() && !options.tests_all()},
                {"scheduler", options.workers != nullptr}},
               fmt::format("does not go with {}, whose own encoder is tried on every photo",
                           option_text("gallery")));
  require_file(options.gallery);
  validate_false_match_rate(options.naming_rate());
  Engine engine(options.gallery, options.networks);
  options.split = kAllSamples;
  options.networks.encoder = engine.analyser().encoder().identity().name;
  if (names_a_model(options.networks.encoder)) {
    throw InputError("the encoder of {} is the trained model {}; evaluate its pipeline instead",
                     options.gallery, options.networks.encoder);
  }
  const auto name_of = [identifier = engine.identifier(options.naming_rate())](
                           const Face& face, const Vector& embedding) {
    return identifier.identify({{face}, embedding}).front().name;
  };
  options.checked_gallery =
      std::make_shared<CheckedGallery>(*engine.calibration(), engine.people()->names, name_of);
}

// Whether any `embed` was waiting for one.
bool name_encoder(Chain& chain, const std::string& encoder) {
  bool named = false;
  for (Call& call : chain) {
    for (Chain& branch : call.branches) named |= name_encoder(branch, encoder);
    if (call.name != "embed" || call.find("network")) continue;
    call.arguments.push_back({.name = "network", .text = encoder, .values = {encoder}});
    named = true;
  }
  return named;
}

std::vector<std::string> with_each_encoder(const std::vector<std::string>& pipelines,
                                           const std::vector<std::string>& encoders) {
  for (const std::string& encoder : encoders) {
    if (encoder != kBuiltin) network_for(Job::kEmbed, encoder);
  }
  std::vector<std::string> texts;
  for (const std::string& titled : pipelines) {
    const auto [title, text] = split_title(titled);
    const PipelineOrAuto pipeline = parse_pipeline_or_auto(text);
    for (const std::string& encoder : encoders) {
      Chain chain = pipeline ? pipeline->chain() : Chain();
      if (!name_encoder(chain, encoder)) {
        texts.push_back(titled);
        break;
      }
      const std::string label = !title.empty()          ? fmt::format("{} ({}): ", title, encoder)
                                : pipelines.size() == 1 ? encoder + ": "
                                                        : "";
      texts.push_back(label + to_text(chain));
    }
  }
  refuse_given({{"encoder", texts.size() == pipelines.size()}},
               "is for the stage 'embed', which no pipeline has");
  return texts;
}

void take_encoders(EvaluateOptions& options, const DataSource& source) {
  if (options.encoders.size() == 1) options.networks.encoder = options.encoders.front();
  if (options.encoders.size() < 2) return;
  if (options.pipelines.empty()) {
    const bool verifies = options.task == "verify";
    options.pipelines = {verifies || !source.pairs.empty() ? "face | embed" : "face | embed | knn"};
    // Encoders learn nothing, so no photo need be kept from the test.
    if (verifies && options.split.empty() && options.claims.empty() && source.test.empty() &&
        source.pairs.empty())
      options.split = kAllSamples;
  }
  options.pipelines = with_each_encoder(options.pipelines, options.encoders);
}

PipelineEvaluation evaluate_pipelines(LabelledSet set, EvaluateOptions options,
                                      const OnSkip& on_skip) {
  options.illustrated |= !options.report.empty() || !options.figures.empty();
  auto* source = std::get_if<DataSource>(&set);
  if (source) source->reading.by = columns_of(options);
  if (!source)
    refuse_given({{"by", !options.by.empty()}}, "names a column, but the samples are in memory");
  if (!options.gallery.empty()) take_gallery(options);
  take_encoders(options, source ? *source : DataSource());
  source ? source->validate(options) : options.validate();
  std::vector<PipelineOrAuto> pipelines;
  pipelines.reserve(options.pipelines.size());
  for (const std::string& text : options.pipelines)
    pipelines.push_back(parse_pipeline_or_auto(split_title(text).pipeline));
  refuse_unused_networks(pipelines, options.networks);

  const auto study = std::visit(
      [&](auto& samples) {
        return std::make_shared<const Study>(std::move(samples), options.networks);
      },
      set);
  check_outputs(options, study->files());
  if (on_skip) std::ranges::for_each(study->data().skipped, on_skip);
  return {study, study->evaluate(options, options.workers), options.report, options.title,
          options.recipe};
}

// For what is measured as it is, with nothing fitted or split.
void refuse_fitting(const DataSource& source, const EvaluateOptions& options,
                    std::string_view reason) {
  const EvaluationOptions usual;
  const DataOptions& reading = source.reading;
  refuse_given({{"pipeline", !options.pipelines.empty()},
                {"split", !options.split.empty()},
                {"repeats", options.repeats != usual.repeats},
                {"tune", !options.tunings.empty()},
                {"metric", options.metric != usual.metric},
                {"strangers", options.strangers != 0},
                {"claims", !options.claims.empty()},
                {"hide", options.hide != usual.hide},
                {"permutations", options.permutations != 0},
                {"learning_curve", options.learning_curve},
                {"sweep", options.sweep},
                {"gradient_check", options.gradient_check},
                {"scheduler", options.workers != nullptr},
                {"encoder", !options.networks.encoder.empty() || !options.encoders.empty()},
                {"gallery", !options.gallery.empty()},
                {"pairs", !source.pairs.empty()},
                {"group", !reading.group.empty()},
                {"per_class", reading.per_class != 0},
                {"shape", !reading.shape.empty()},
                {"votes", !reading.votes.empty()},
                {"classes", !reading.classes.empty()},
                {"positive", !reading.positive.empty()}},
               reason);
}

ScoreEvaluation evaluate_score_files(const DataSource& source, const EvaluateOptions& options) {
  const std::string reason =
      fmt::format("does not go with {}, which holds finished scores", source.data);
  refuse_fitting(source, options, reason);
  refuse_given(
      {{"builtin", options.networks.builtin}, {"detector", !options.networks.detector.empty()}},
      reason);
  options.networks.search.refuse(reason);
  options.validate();
  check_outputs(options, {source.data, source.test});

  const bool has_two = !source.test.empty();
  const ScoreFile test = read_scores(has_two ? source.test : source.data,
                                     {.label = source.reading.label, .by = columns_of(options)});
  const ScoreFile development =
      has_two ? read_scores(source.data, {source.reading.label}) : ScoreFile();
  return {evaluate_scores(has_two ? development : test, test, options),
          development.path,
          test.path,
          std::ssize(test.scores),
          std::ranges::count_if(test.scores, &ListedScore::genuine),
          test.failures,
          test.people,
          options.title};
}

// A file of features may have a column named `score`, and is told by the pipeline given for it.
bool is_of_scores(const DataSource& source, const EvaluateOptions& options) {
  const bool verifies = options.task == "verify";
  const bool has_pipeline = !options.pipelines.empty();
  if ((!verifies && has_pipeline) || !holds_scores(source.data, {source.reading.label}))
    return false;
  if (verifies && !has_pipeline) return true;
  try {
    read_scores(source.data, {source.reading.label});
  } catch (const InputError&) {
    return false;
  }
  if (!verifies)
    note("If {} holds the scores of comparisons, add {}.", source.data,
         option_text("task", "verify"));
  return verifies;
}

// The data of a task that scores a ready detector or model.
Path data_to_score(const LabelledSet& set, const EvaluateOptions& options) {
  const auto* source = std::get_if<DataSource>(&set);
  if (!source)
    throw InputError("{} takes files, not samples in memory", option_text("task", options.task));
  const bool detects = options.task == "detect";
  const std::string reason =
      fmt::format("does not go with {}, which scores a ready {}", option_text("task", options.task),
                  detects ? "detector" : "model");
  refuse_fitting(*source, options, reason);
  refuse_given({{"false_accept_rate", options.false_accept_rate.has_value()},
                {"threshold", options.threshold.has_value()},
                {"report", options.illustrated || !options.report.empty()},
                {"figures", !options.figures.empty()},
                {"title", !options.title.empty()},
                {"test", !source->test.empty()},
                {"label", !source->reading.label.empty()},
                {"by", !detects && !options.by.empty()},
                {"curves", !detects && !options.curves.empty()}},
               reason);
  return source->data;
}

DetectorEvaluation evaluate_detection(const Path& data, const EvaluateOptions& options) {
  if (options.boxes.empty() && std::filesystem::is_directory(data)) {
    throw InputError("name the file of true boxes for {} with {}", data, option_text("boxes"));
  }
  if (!options.by.empty() && columns_of(options) != "folder")
    throw InputError("a file of boxes has no column '{}'; use {}", columns_of(options),
                     option_text("by", "folder"));
  check_outputs(options, {data});
  const std::vector<BoxedPhoto> photos =
      options.boxes.empty() ? read_box_file(data) : read_box_file(options.boxes, data);
  const std::string name = options.networks.detector_name();
  return {evaluate_detector(*open_detector(options.networks), photos, options.overlap,
                            !options.by.empty()),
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
  if (const auto* source = std::get_if<DataSource>(&set); source && is_of_scores(*source, options))
    return evaluate_score_files(*source, options);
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
