#include "facespan/cli/command.h"
#include "facespan/cli/data_arguments.h"
#include "facespan/cli/evaluate_search.h"
#include "facespan/cli/evaluation_table.h"
#include "facespan/cli/photo_arguments.h"
#include "facespan/evaluate/study.h"
#include "facespan/report/evaluation_json.h"
#include "facespan/report/html_report.h"

namespace facespan::cli {
namespace {

struct EvaluateArgs {
  DataSource source;
  Path recipe;
  Path report;
  std::string title;

  std::string scheduler;
  EvaluationOptions options;
  SearchTaskArgs search;
};

void declare(Parser& parser, EvaluateArgs& args) {
  EvaluationOptions& options = args.options;
  parser.positional("DATA", args.source.data,
                    "A folder of photos or clips, or a .csv, .mat or .npz file");
  parser.option("-p,--pipeline", "PIPELINE", options.pipelines,
                "A pipeline to evaluate; give several to compare them. By default, auto");
  parser.option("--task", "TASK", options.task, "classify, verify, complete, detect or presence");
  parser.option("--split", "RULE", options.split,
                "first:N, per-class:N, holdout:F, holdout:V,T, kfold:K, loo or given. By default, "
                "the set's own split or else kfold:5");
  parser.option("--repeats", "R", options.repeats, "Draw a random split so many times");
  parser.option("--test", "DATA", args.source.test, "Train on all of DATA and test on this set");
  parser.option("--pairs", "FILE", args.source.pairs,
                "Verify the pairs of a list like LFW's pairs.txt");
  parser.option(
      "--tune", "RULE", options.tunings,
      "Split the training rows so for tuning: loo, kfold:5, or per-class:2x4 for four draws");
  parser.option("--metric", "NAME", options.metric,
                "Tune and rank by accuracy or balanced_accuracy");
  parser.option("--permutations", "N", options.permutations,
                "Shuffle the labels and do it all again so many times, for a p-value; try 199");
  parser.option("--strangers", "SHARE", options.strangers,
                "Keep this share of the classes out of training, as strangers");
  parser.option("--claims", "WHOSE", options.claims,
                "Verify each test sample against its own person's training samples and those of "
                "'all' others or the 'next'");
  parser.option("--false-accept-rate,--false-match-rate", "R", options.false_accept_rate,
                "Report true accepts at this rate of false ones");
  parser.option("--hide", "HALF", options.hide, "The half to complete: right, left, top or bottom");
  declare_data_options(parser, args.source.reading);
  declare_reader(parser, args.search.reader);
  parser.recipe(args.recipe);
  parser.option("--report", "FILE.html", args.report, "Write a report that opens offline");
  parser.option("--title", "TEXT", args.title, "The report's title");
  parser.flag("--learning-curve", options.learning_curve,
              "Trace a learning curve even on a large set");
  declare_search_tasks(parser, args.search);
  declare_scheduler(parser, args.scheduler);
  parser.example(
      "facespan evaluate photos -p 'gray | resize(64, 64) | pca(50) | knn' -p 'face | embed | knn' "
      "--report report.html");
}

ExitCode evaluate_pipelines(const EvaluateArgs& args, Context& context) {
  EvaluationOptions options = args.options;
  options.seed = context.seed();
  options.illustrated = !args.report.empty();
  args.source.validate(options);
  const std::unique_ptr<Workers> workers = context.connect(args.scheduler);

  const Study study(args.source, NetworkNames::of(args.search.reader));
  if (options.illustrated) study.check_report_path(args.report, args.recipe);
  for (const Skipped& skipped : study.data().skipped) context.skip(skipped);

  const Evaluation evaluation = study.evaluate(options, workers.get());
  context.emit(evaluation_json(study.data(), evaluation));
  say_evaluation(context, study.data(), evaluation);
  if (options.illustrated) {
    const ReportOptions report{args.title, command_line(),
                               args.recipe.empty() ? "" : read_file(args.recipe)};
    write_file(args.report, html_report(study.workspace(), evaluation, report));
    context.say("The report is {}", args.report);
  }
  return context.outcome();
}

ExitCode run(const EvaluateArgs& args, Context& context) {
  if (const std::string& task = args.options.task; task == "detect" || task == "presence") {
    if (!args.options.pipelines.empty() || !args.report.empty() || !args.source.test.empty() ||
        !args.scheduler.empty()) {
      throw InputError(
          "--task {} scores a ready {}; it takes no -p, --test, --report or --scheduler", task,
          task == "detect" ? "--detector" : "--model");
    }

    return (task == "detect" ? evaluate_detect_task : evaluate_presence_task)(args.source.data,
                                                                              args.search, context);
  }
  return evaluate_pipelines(args, context);
}

}  // namespace

Command evaluate_command() {
  return make_command<EvaluateArgs>(
      "evaluate", "Measure and compare pipelines on samples that they did not learn from", declare,
      run);
}

}  // namespace facespan::cli
