#include "facespan/cli/evaluation_table.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "facespan/cli/text_table.h"
#include "facespan/core/progress.h"
#include "facespan/core/text.h"
#include "facespan/report/measures.h"

namespace facespan::cli {
namespace {

// Those that stand beside the headline measure, where they were measured.
std::vector<std::string> side_measures(const Evaluation& evaluation) {
  std::vector<std::string> names{"accuracy",     "balanced_accuracy", "training_accuracy",
                                 "auc",          "open_set_rate",     "mape",
                                 "training_rmse"};
  if (evaluation.options.parsed_task() == Task::kVerify)
    names = {"auc", "eer", "false_accept_rate", "false_reject_rate", "identification_accuracy"};
  if (evaluation.copies_in_test > 0) names.emplace_back("accuracy_without_copies");
  std::erase_if(names, [&](const std::string& name) {
    return name == evaluation.headline || !evaluation.results[0].find(name);
  });
  return names;
}

std::vector<std::string> table_row(const Result& result, const std::string& headline,
                                   const std::vector<std::string>& sides, std::string name) {
  const Metric& main = *result.find(headline);
  std::vector<std::string> row{
      format_measure(headline, main.estimate.mean),
      main.values.size() > 1 ? format_measure(headline, main.estimate.deviation) : "-"};
  for (const std::string& side : sides) {
    const Metric* metric = result.find(side);
    row.push_back(metric ? format_measure(side, metric->estimate.mean) : "-");
  }
  row.push_back(std::move(name));
  return row;
}

void say_choice(Context& context, const Result& result) {
  if (result.tunings[0].options.empty() && result.tunings[0].candidates.empty()) return;
  const auto [pipeline, wins] = result.choices().front();
  const std::size_t splits = result.tunings.size();
  context.say("{} chose{}:", result.title(),
              splits > 1 ? fmt::format(" on {} of {} splits", wins, splits) : "");
  context.say("  -p {}", shell_word(pipeline));
}

void say_hardest(Context& context, const Dataset& data, const Result& result) {
  const std::vector<ClassTally> tallies =
      tally_classes(result.predictions, std::ssize(data.classes));
  const std::vector<int> hardest = hardest_classes(tallies);
  std::vector<std::string> items;
  for (const int label : hardest | std::views::take(5)) {
    items.push_back(fmt::format("{} ({:.1f} % wrong)", data.classes[label],
                                100 * (1 - tallies[label].recall())));
  }
  if (!items.empty()) context.say("Hardest classes: {}", fmt::join(items, ", "));
}

}  // namespace

void say_evaluation(Context& context, const Dataset& data, const Evaluation& evaluation) {
  const Split& first = evaluation.splits[0];
  context.say("{} in {}; {}: {} with {} for training and {} for test",
              counted(data.size(), "sample"), counted(std::ssize(data.classes), "class", "classes"),
              evaluation.split, counted(std::ssize(evaluation.splits), "split"),
              first.training.size(), first.test.size());
  const std::vector<std::string> sides = side_measures(evaluation);
  TextTable table{{std::string(measure_text(evaluation.headline).label), "std"}};
  for (const std::string& side : sides) table[0].emplace_back(measure_text(side).label);
  table[0].emplace_back("pipeline");
  for (const Result& result : evaluation.results)
    table.push_back(table_row(result, evaluation.headline, sides, result.title()));
  table.push_back(table_row(evaluation.baseline, evaluation.headline, sides,
                            fmt::format("({})", evaluation.baseline.pipeline)));
  context.say("");
  say_table(context, table);
  context.say("");
  for (const Result& result : evaluation.results) say_choice(context, result);
  say_hardest(context, data, evaluation.results[evaluation.best]);
  context.say("{}", answer_of(evaluation));
  for (const std::string& sentence : evaluation.notes) note("Note: {}", sentence);
}

}  // namespace facespan::cli
