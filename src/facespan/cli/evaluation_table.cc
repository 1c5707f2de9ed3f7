#include "facespan/cli/evaluation_table.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "facespan/cli/text_table.h"
#include "facespan/core/progress.h"
#include "facespan/core/text.h"
#include "facespan/report/answer.h"
#include "facespan/report/measures.h"

namespace facespan::cli {
namespace {

// Those that stand beside the headline measure, where they were measured.
std::vector<std::string> side_measures(const Evaluation& evaluation) {
  std::vector<std::string> names{"accuracy", "balanced_accuracy", "training_accuracy", "auc",
                                 "mape",     "training_rmse"};
  if (evaluation.options.parsed_task() == Task::kVerify)
    names = {"auc", "eer", "identification_accuracy"};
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

void say_gradient_check(Context& context, const Result& result) {
  if (!result.gradient_check) return;
  const GradientCheck& check = *result.gradient_check;
  context.say("The gradient of {} {}: the largest relative error is {:.1e}, over {} derivatives.",
              result.title(), check.passes() ? "is right" : "is WRONG", check.error,
              check.analytic.size());
}

void say_hardest(Context& context, const Dataset& data, const Evaluation& evaluation) {
  if (!evaluation.best) return;
  const Result& result = evaluation.results[*evaluation.best];
  const std::vector<ClassTally> tallies =
      tally_classes(result.predictions, std::ssize(data.classes));
  const std::vector<int> hardest = hardest_classes(tallies);
  std::vector<std::string> items;
  for (const int label : hardest | std::views::take(5)) {
    items.push_back(fmt::format("{} ({:.1f} % wrong)", data.classes[label],
                                100 * (1 - tallies[label].recall())));
  }
  if (!items.empty())
    context.say("Hardest {}: {}", worded("classes", evaluation.of_people), fmt::join(items, ", "));
}

void say_ranking(Context& context, const Evaluation& evaluation) {
  if (!evaluation.has_true_pairs()) return;
  const std::vector<std::string> sides = side_measures(evaluation);
  TextTable table{{std::string(measure_text(evaluation.headline).label), "std"}};
  for (const std::string& side : sides) table[0].emplace_back(measure_text(side).label);
  table[0].emplace_back(evaluation.split == "scores" ? "scores" : "pipeline");
  for (const Result& result : evaluation.results)
    table.push_back(table_row(result, evaluation.headline, sides, result.title()));
  table.push_back(table_row(evaluation.baseline, evaluation.headline, sides,
                            fmt::format("({})", evaluation.baseline.pipeline)));
  say_table(context, table);
  context.say("");
}

// Titled rows, with those of the metrics that were measured.
struct RateTable {
  std::string heading;  // Of the titles.
  std::vector<std::pair<std::string, const Measured*>> rows;

  void say(Context& context, std::vector<std::string> names) const {
    std::erase_if(names, [&](const std::string& name) {
      return std::ranges::none_of(rows, [&](const auto& row) { return row.second->find(name); });
    });
    if (names.empty()) return;
    TextTable table(1);
    for (const std::string& name : names)
      table[0].insert(table[0].end(), {std::string(measure_text(name).label), "95 % confidence"});
    table[0].push_back(heading);
    for (const auto& [title, part] : rows) {
      std::vector<std::string>& cells = table.emplace_back();
      for (const std::string& name : names) {
        cells.push_back(part->find(name) ? mean_text(*part, name) : "-");
        cells.push_back(part->find(name) ? range_text(*part, name) : "-");
      }
      cells.push_back(title);
    }
    say_table(context, table);
    context.say("");
  }

  void say_stated_rates(Context& context) const {
    say(context, {"stated_false_match_rate", "stated_false_non_match_rate"});
    say(context, {"strangers_named", "known_named"});
  }
};

void say_thresholds(Context& context, const Evaluation& evaluation) {
  const auto at = [&](std::string_view threshold) {
    RateTable table{"a pair passes at a"};
    for (const Result& result : evaluation.results) {
      if (!result.find(threshold)) continue;
      table.rows.emplace_back(threshold_text(result, threshold) +
                                  (evaluation.results.size() > 1 ? ", for " + result.title() : ""),
                              &result);
    }
    return table;
  };
  at("threshold").say(context, {"false_accept_rate", "false_reject_rate"});
  at("match_threshold").say(context, {"false_match_rate", "false_non_match_rate"});
  RateTable plain{"pipeline"};
  for (const Result& result : evaluation.results) {
    if (result.by.empty()) plain.rows.emplace_back(result.title(), &result);
  }
  plain.say_stated_rates(context);
}

void say_galleries(Context& context, const Evaluation& evaluation, const Result& result) {
  const auto count_of = [](const CategoryResult& part) { return part.galleries.size(); };
  if (std::ranges::max_element(result.by, {}, count_of)->galleries.empty()) return;
  context.say("Strangers named by a gallery of their own group, at a stated rate of {:g} %:",
              100 * evaluation.options.naming_rate());
  TextTable table(1);
  for (const GalleryTrials& trials : std::ranges::max_element(result.by, {}, count_of)->galleries)
    table[0].push_back(counted(trials.people, "person", "people"));
  table[0].emplace_back("group");
  for (const CategoryResult& part : result.by) {
    std::vector<std::string>& row = table.emplace_back(table[0].size(), "-");
    std::ranges::transform(part.galleries, row.begin(), [](const GalleryTrials& trials) {
      return format_measure("strangers_named", 1.0 * trials.strangers_named / trials.strangers);
    });
    row.back() = part.category;
  }
  say_table(context, table);
  context.say("");
}

void say_categories(Context& context, const Evaluation& evaluation, const Result& result) {
  if (result.by.empty()) return;
  if (evaluation.results.size() > 1) context.say("{}, by group:", result.title());
  RateTable table{"group"};
  for (const CategoryResult& part : result.by) table.rows.emplace_back(part.category, &part);
  table.rows.emplace_back("(all)", &result);
  if (evaluation.options.task != "verify") {
    table.say(context, {"accuracy", "balanced_accuracy", "strangers_named", "rmse"});
    return;
  }
  table.say(context, {"false_match_rate", "false_non_match_rate", "eer"});
  table.say_stated_rates(context);
  say_galleries(context, evaluation, result);
}

void say_strangers(Context& context, const Evaluation& evaluation) {
  if (evaluation.options.strangers == 0) return;
  RateTable table{"pipeline"};
  for (const Result& result : evaluation.results) table.rows.emplace_back(result.title(), &result);
  context.say("At the threshold that train would set:");
  table.say(context, {"known_named", "strangers_named"});
  context.say("At the threshold that names {:g} % of the strangers:",
              100 * evaluation.options.pair_rate());
  table.say(context, {"open_set_rate"});
}

void say_side_by_side(Context& context, const Evaluation& evaluation, const std::string& measure) {
  TextTable table{{"lead", "p", "more than noise", "group: the better against the worse"}};
  for (const Comparison& each : evaluation.comparisons_by_category) {
    if (each.measure != measure) continue;
    const auto figure = [&](Index i) {
      const Result& result = evaluation.results[i];
      return fmt::format("{} for {}", mean_text(result.by[each.category], measure), result.title());
    };
    table.push_back(
        {format_measure(measure, each.difference), fmt::format("{:.3f}", each.p_value),
         each.is_significant() ? "yes" : "no",
         fmt::format("{}: {} against {}", evaluation.results[0].by[each.category].category,
                     figure(each.better), figure(each.worse))});
  }
  if (table.size() == 1) return;
  context.say("Side by side within each group, in {}:", measure_text(measure).label);
  say_table(context, table);
  context.say("");
}

void say_results(Context& context, const Evaluation& evaluation) {
  context.say("");
  say_ranking(context, evaluation);
  if (evaluation.options.task == "verify") say_thresholds(context, evaluation);
  say_strangers(context, evaluation);
  for (const Result& result : evaluation.results) say_categories(context, evaluation, result);
  say_side_by_side(context, evaluation, evaluation.headline);
}

void say_answer(Context& context, const Evaluation& evaluation) {
  context.say("{}", answer_of(evaluation));
  for (const std::string& sentence : evaluation.notes) note("Note: {}", sentence);
}

std::string size_text(const Dataset& data, const Evaluation& evaluation) {
  const std::string samples = counted(data.size(), worded("sample", evaluation.of_people));
  const Index classes = std::ssize(data.classes);
  if (!data.has_identities) return fmt::format("{} in {}", samples, counted(classes, "group"));
  return evaluation.of_people
             ? fmt::format("{} of {}", samples, counted(classes, "person", "people"))
             : fmt::format("{} in {}", samples, counted(classes, "class", "classes"));
}

}  // namespace

void say_evaluation(Context& context, const Dataset& data, const Evaluation& evaluation) {
  const Split& first = evaluation.splits[0];
  context.say("{}; {}", size_text(data, evaluation),
              evaluation.options.tests_all()
                  ? "each is compared with every other"
                  : fmt::format("{}: {} with {} for training and {} for test", evaluation.split,
                                counted(std::ssize(evaluation.splits), "split"),
                                first.training.size(), first.test.size()));
  say_results(context, evaluation);
  for (const Result& result : evaluation.results) say_choice(context, result);
  for (const Result& result : evaluation.results) say_gradient_check(context, result);
  say_hardest(context, data, evaluation);
  say_answer(context, evaluation);
}

void say_evaluation(Context& context, const ScoreEvaluation& scores) {
  context.say("{} and {}{}{}", counted(scores.true_pairs, "true pair"),
              counted(scores.comparisons - scores.true_pairs, "false pair"),
              scores.people > 0 ? " of " + counted(scores.people, "person", "people") : "",
              scores.development.empty() || scores.evaluation.options.threshold
                  ? ""
                  : fmt::format("; the thresholds are from {}", scores.development));
  say_results(context, scores.evaluation);
  say_answer(context, scores.evaluation);
}

void say_evaluation(Context& context, const DetectorScores& scores, double overlap) {
  const DetectionScore& all = scores.all.asked;
  context.say("Found {} of {} in {}, with {}, at an overlap of {}", all.found_faces,
              counted(all.faces, "face"), counted(all.photos, "photo"),
              counted(all.false_boxes, "false box", "false boxes"), overlap);
  TextTable table{
      {"precision", "recall", "average precision", "at an overlap of 0.5", "faces", ""}};
  const auto add_row = [&](const DetectionScores& part, const std::string& title) {
    std::vector<std::string>& row = table.emplace_back();
    for (const double value : {part.asked.precision(), part.asked.recall(),
                               part.asked.average_precision(), part.strict.average_precision()})
      row.push_back(fmt::format("{:.3f}", value));
    row.insert(row.end(), {fmt::to_string(part.asked.faces), title});
  };
  add_row(scores.all, "all");
  for (const auto& [size, part] : scores.by_size) add_row(part, "pixels: " + size);
  for (const auto& [folder, part] : scores.by_folder) add_row(part, "folder: " + folder);
  context.say("");
  say_table(context, table);
}

}  // namespace facespan::cli
