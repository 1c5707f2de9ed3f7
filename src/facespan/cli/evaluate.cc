#include "facespan/cli/command.h"
#include "facespan/cli/evaluation_table.h"
#include "facespan/core/text.h"
#include "facespan/report/evaluated_json.h"
#include "facespan/report/html_report.h"

namespace facespan::cli {
namespace {

struct EvaluateArgs {
  DataSource source;
  EvaluateOptions options;
  std::string scheduler;
};

void declare(Parser& parser, EvaluateArgs& args) {
  EvaluateOptions& options = args.options;
  parser.positional("DATA", args.source.data,
                    "A folder of photos or clips, a .csv, .mat or .npz file, or a file of scores");
  parser.option("-p,--pipeline", "PIPELINE", options.pipelines,
                "A pipeline to evaluate, perhaps after 'Title:'; give several to compare them. By "
                "default, auto");
  parser.option("--task", "TASK", options.task, "classify, verify, complete, detect or presence");
  parser.option(
      "--split", "RULE", options.split,
      "first:N, per-class:N, holdout:F, holdout:V,T, kfold:K, loo, given or all. By default, "
      "the set's own split or else kfold:5");
  parser.option("--repeats", "R", options.repeats, "Draw a random split so many times");
  parser.option("--test", "DATA", args.source.test, "Train on all of DATA and test on this set");
  parser.option("--pairs", "FILE", args.source.pairs,
                "Verify the pairs of a list like LFW's pairs.txt");
  parser.option(
      "--tune", "RULE", options.tunings,
      "Split the training rows so for tuning: loo, kfold:5, or per-class:2x4 for four draws");
  parser.option("--by", "COLUMN", options.by,
                "Also give every result for each value of this column, or each 'folder'; give two "
                "columns to cross them");
  parser.flag("--sweep", options.sweep, "Test every value of a pipeline's lists, and choose none");
  parser.flag("--gradient-check", options.gradient_check,
              "Compare the gradient of logistic, mlp and cnn with a numerical one");
  parser.option("--metric", "NAME", options.metric,
                "Tune and rank by accuracy or balanced_accuracy");
  parser.option("--permutations", "N", options.permutations,
                "Shuffle the labels and do it all again so many times, for a p-value; try 199");
  parser.option("--strangers", "SHARE", options.strangers,
                "Keep this share of the classes out of training, as strangers");
  parser.option("--claims", "WHOSE", options.claims,
                "Verify each test sample against its own person's training samples and those of "
                "'all' others or the 'next'");
  parser.option(
      "--false-accept-rate,--false-match-rate", "R", options.false_accept_rate,
      "Report true accepts at this rate of false ones; by default 0.01, or 0.001 among all pairs");
  parser.option("--threshold", "T", options.threshold, "Verify at this threshold, and choose none");
  parser.option("--gallery", "FILE", options.gallery,
                "For verify: check this gallery's stated rates on the photos");
  parser.option("--hide", "HALF", options.hide, "The half to complete: right, left, top or bottom");
  declare_data_options(parser, args.source.reading);
  declare_detector(parser, options.networks);
  parser.option("--encoder", "NAME", options.encoders,
                "A network from 'facespan models'; give several to compare them");
  parser.recipe(options.recipe);
  parser.option("--report", "FILE.html", options.report, "Write a report that opens offline");
  parser.option("--figures", "DIR", options.figures, "Save every chart of the report as SVG");
  parser.option("--curves", "FILE.csv", options.curves, "Write every curve, with its thresholds");
  parser.option("--title", "TEXT", options.title, "A title for the results and the report");
  parser.flag("--learning-curve", options.learning_curve,
              "Trace the learning curves even on a large set");
  parser.option("--boxes", "FILE", options.boxes,
                "For detect: the true boxes of the photos in DATA, unless DATA is that file");
  parser.option("--overlap", "IOU", options.overlap,
                "For detect: from which a box has found a face");
  parser.option("--model", "FILE", options.model, "For presence: a model trained with --positive");
  declare_search(parser, options.networks.search);
  parser.example("facespan evaluate faces.xml --task detect --detector haar");
  parser.example("facespan evaluate scores.csv --task verify --by sex");
  declare_scheduler(parser, args.scheduler);
  parser.example(
      "facespan evaluate photos -p 'gray | resize(64, 64) | pca(50) | knn' -p 'face | embed | knn' "
      "--report report.html");
}

void say_metrics(Context& context, const Json& document) {
  for (const auto& [name, value] : document["results"][0]["metrics"].items()) {
    context.say("{:>17}  {:.3f}", name, value["mean"].get<double>());
  }
}

ExitCode run(const EvaluateArgs& args, Context& context) {
  const std::unique_ptr<Workers> workers = context.connect(args.scheduler);
  EvaluateOptions options = args.options;
  options.seed = context.seed();
  options.workers = workers.get();
  const Evaluated evaluated = evaluate(args.source, options, context.skipper());
  const Json document = evaluated_json(evaluated);
  context.emit(document);

  if (!options.title.empty()) context.say("{}", options.title);
  if (const auto* detector = std::get_if<DetectorEvaluation>(&evaluated)) {
    say_evaluation(context, detector->score, options.overlap);
  } else if (const auto* presence = std::get_if<PresenceEvaluation>(&evaluated)) {
    const auto& [genuine, impostors, missed, false_yes] = presence->score.decisions;
    context.say("Said yes to {} of {} frames and photos with {}, and to {} of {} without",
                genuine - missed, genuine, presence->person, false_yes, impostors);
    say_metrics(context, document);
  } else if (const auto* scores = std::get_if<ScoreEvaluation>(&evaluated)) {
    say_evaluation(context, *scores);
  } else {
    const auto& pipelines = std::get<PipelineEvaluation>(evaluated);
    say_evaluation(context, pipelines.study->data(), pipelines.evaluation);
  }
  write_outputs(evaluated, options, command_line());
  if (!options.curves.empty()) context.say("The curves are in {}", options.curves);
  if (!options.figures.empty()) context.say("The charts are in {}", options.figures);
  if (!options.report.empty()) context.say("The report is {}", options.report);
  return context.outcome();
}

}  // namespace

Command evaluate_command() {
  return make_command<EvaluateArgs>(
      "evaluate", "Measure and compare pipelines on samples that they did not learn from", declare,
      run);
}

}  // namespace facespan::cli
