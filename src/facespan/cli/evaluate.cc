#include "facespan/cli/command.h"
#include "facespan/cli/data_arguments.h"
#include "facespan/cli/evaluate_search.h"
#include "facespan/cli/evaluation_table.h"
#include "facespan/data/outputs.h"
#include "facespan/report/evaluation_json.h"
#include "facespan/report/html_report.h"

namespace facespan::cli {
namespace {

struct EvaluateArgs {
  Path data;
  Path test;
  Path pairs;
  Path recipe;
  Path report;
  std::string title;
  bool builtin = false;
  DataOptions reading;
  EvaluationOptions options;
  SearchTaskArgs search;
};

void declare(Parser& parser, EvaluateArgs& args) {
  EvaluationOptions& options = args.options;
  parser.positional("DATA", args.data, "A folder of photos, or a .csv, .mat or .npz file");
  parser.option("-p,--pipeline", "PIPELINE", options.pipelines,
                "A pipeline to evaluate; give several to compare them. By default, auto");
  parser.option("--task", "TASK", options.task, "classify, verify, complete, detect or presence");
  parser.option("--split", "RULE", options.split,
                "first:N, per-class:N, holdout:F, holdout:V,T, kfold:K, loo or given. By default, "
                "the set's own split or else kfold:5");
  parser.option("--repeats", "R", options.repeats, "Draw a random split so many times");
  parser.option("--test", "DATA", args.test, "Train on all of DATA and test on this set");
  parser.option("--pairs", "FILE", args.pairs, "Verify the pairs of a list like LFW's pairs.txt");
  parser.option(
      "--tune", "RULE", options.tunings,
      "Split the training rows so for tuning: loo, kfold:5, or per-class:2x4 for four draws");
  parser.option("--metric", "NAME", options.metric,
                "Tune and rank by accuracy or balanced_accuracy");
  parser.option("--strangers", "SHARE", options.strangers,
                "Keep this share of the classes out of training, as strangers");
  parser.option("--claims", "WHOSE", options.claims,
                "Verify each test sample against its own person's training samples and those of "
                "'all' others or the 'next'");
  parser.option("--false-accept-rate", "R", options.false_accept_rate,
                "Report true accepts at this rate of false ones");
  parser.option("--hide", "HALF", options.hide, "The half to complete: right, left, top or bottom");
  declare_data_options(parser, args.reading);
  parser.flag("--builtin", args.builtin, "Find and describe faces with no network");
  parser.recipe(args.recipe);
  parser.option("--report", "FILE.html", args.report, "Write a report that opens offline");
  parser.option("--title", "TEXT", args.title, "The report's title");
  parser.flag("--learning-curve", options.learning_curve,
              "Trace a learning curve even on a large set");
  declare_search_tasks(parser, args.search);
  parser.example(
      "facespan evaluate photos -p 'gray | resize(64, 64) | pca(50) | knn' -p 'face | embed | knn' "
      "--report report.html");
}

void check_report_path(const EvaluateArgs& args, const Dataset& data) {
  if (args.report.empty()) return;
  if (extension_of(args.report) != ".html" && extension_of(args.report) != ".htm") {
    throw InputError("the report is a web page, so its name must end in .html, which {} does not",
                     args.report);
  }
  std::vector<Path> inputs = data.files();
  inputs.insert(inputs.end(), {args.test, args.pairs, args.recipe, args.reading.votes});
  check_outputs({&args.report, 1}, inputs);
}

using Evaluate = std::function<Evaluation(const Workspace&, const EvaluationOptions&)>;

ExitCode run_on(const Dataset& data, const EvaluateArgs& args, Context& context,
                const Evaluate& run_evaluation) {
  check_report_path(args, data);
  for (const Skipped& skipped : data.skipped) context.skip(skipped);
  EvaluationOptions options = args.options;
  options.seed = context.seed();
  options.illustrated = !args.report.empty();
  if (!args.test.empty()) options.split = "given";

  NetworkNames names = args.builtin ? NetworkNames::builtin() : NetworkNames{};
  if (!args.search.reader.detector.empty()) names.detector = args.search.reader.detector;
  const Workspace workspace(data, names);
  const Evaluation evaluation = run_evaluation(workspace, options);
  context.emit(evaluation_json(data, evaluation));
  say_evaluation(context, data, evaluation);
  if (options.illustrated) {
    const ReportOptions report{args.title, command_line(),
                               args.recipe.empty() ? "" : read_file(args.recipe)};
    write_file(args.report, html_report(workspace, evaluation, report));
    context.say("The report is {}", args.report);
  }
  return context.outcome();
}

ExitCode run(const EvaluateArgs& args, Context& context) {
  if (const std::string& task = args.options.task; task == "detect" || task == "presence") {
    if (!args.options.pipelines.empty() || !args.report.empty() || !args.test.empty()) {
      throw InputError("--task {} scores a ready {}; it takes no -p, --test or --report", task,
                       task == "detect" ? "--detector" : "--model");
    }
    SearchTaskArgs search = args.search;
    search.reader.builtin = args.builtin;
    return (task == "detect" ? evaluate_detect_task : evaluate_presence_task)(args.data, search,
                                                                              context);
  }
  args.options.validate();
  if (args.pairs.empty()) {
    const Dataset data = args.test.empty() ? read_dataset(args.data, args.reading)
                                           : read_datasets(args.data, args.test, args.reading);
    return run_on(data, args, context, evaluate);
  }
  if (!args.test.empty() || !args.options.split.empty() || args.options.task == "complete" ||
      args.reading != DataOptions()) {
    throw InputError(
        "--pairs says by itself which photos are tested and how; leave out --test, --split, --task "
        "and the options that choose samples");
  }
  const PairedPhotos paired = read_pairs(args.data, args.pairs);
  return run_on(paired.data, args, context,
                [&](const Workspace& workspace, const EvaluationOptions& options) {
                  return evaluate_pairs(workspace, paired, options);
                });
}

}  // namespace

Command evaluate_command() {
  return make_command<EvaluateArgs>(
      "evaluate", "Measure and compare pipelines on samples that they did not learn from", declare,
      run);
}

}  // namespace facespan::cli
