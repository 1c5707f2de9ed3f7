#include "facespan/tasks/learning/inspect.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "facespan/cli/command.h"
#include "facespan/cli/text_table.h"
#include "facespan/core/text.h"
#include "facespan/report/data_json.h"

namespace facespan::cli {
namespace {

constexpr Index kMaxClassesShown = 50;
constexpr Index kMaxExamplesShown = 5;

struct InspectArgs {
  Path data;
  InspectOptions options;
};

void declare(Parser& parser, InspectArgs& args) {
  parser.positional("DATA", args.data, "A folder of photos or clips, or a .csv, .mat or .npz file");
  declare_data_options(parser, args.options.reading);
  parser.option("--sheets", "DIR", args.options.sheets, "Write contact sheets of each class here");
  parser.example("facespan inspect photos --sheets sheets");
}

void say_rest(Context& context, Index count, Index shown) {
  if (count > shown) context.say("  and {} more, which --json lists", count - shown);
}

void say_contents(Context& context, const Dataset& data, const DataSummary& summary) {
  context.say("{} in {}{}",
              counted(data.size(), data.has_numbers() ? "row"
                                   : data.has_clips() ? "clip"
                                                      : "image"),
              counted(std::ssize(data.classes), "class", "classes"),
              data.groups.empty() ? "" : " and " + counted(std::ssize(data.groups), "group"));
  if (data.has_numbers()) {
    context.say("  each of {}{}{}", counted(data.numbers.cols(), "number"),
                data.columns.empty() ? "" : ": ",
                fmt::join(data.columns | std::views::take(kMaxExamplesShown), ", "));
    say_rest(context, std::ssize(data.columns), kMaxExamplesShown);
  }
  for (const auto& [size, channels, count] : summary.sizes | std::views::take(kMaxExamplesShown)) {
    context.say("  {} of {} x {}, {}", count, size.width, size.height,
                channels == 1 ? "grey" : "colour");
  }
  say_rest(context, std::ssize(summary.sizes), kMaxExamplesShown);
}

void say_classes(Context& context, const Dataset& data, const DataSummary& summary) {
  TextTable table{{"samples", "class"}};
  for (Index label = 0; label < std::min(std::ssize(data.classes), kMaxClassesShown); ++label) {
    table.push_back({std::to_string(summary.class_counts[label]), data.classes[label]});
  }
  say_table(context, table);
  say_rest(context, std::ssize(data.classes), kMaxClassesShown);
  if (summary.imbalance == 1) return;
  const auto [fewest, most] = std::ranges::minmax(summary.class_counts);
  context.say("Imbalance: the largest class ({}) is {:.1f} times the smallest ({}).", most,
              summary.imbalance, fewest);
}

void say_parts(Context& context, const Dataset& data) {
  const Rows training = data.rows_in(Part::kTraining);
  if (std::ssize(training) == data.size()) return;
  context.say("Its own split has {} for training.", training.size());
  for (const auto& [part, name] :
       {std::pair(Part::kValidation, "validation"), {Part::kTest, "test"}}) {
    const Rows rows = data.rows_in(part);
    if (rows.empty()) continue;
    context.say("  {} for {}, with {} of training samples", rows.size(), name,
                counted(std::ssize(copies_among(data, rows, training)), "copy", "copies"));
  }
}

void say_examples(Context& context, const Dataset& data, const std::vector<Rows>& sets) {
  for (const Rows& rows : sets | std::views::take(kMaxExamplesShown)) {
    std::vector<std::string> names;
    for (const Index row : rows | std::views::take(kMaxExamplesShown)) {
      names.push_back(
          fmt::format("{} ({})", data.samples[row].name, data.classes[data.samples[row].label]));
    }
    context.say("  {}{}", fmt::join(names, " = "), names.size() < rows.size() ? " = ..." : "");
  }
  say_rest(context, std::ssize(sets), kMaxExamplesShown);
}

void say_flaws(Context& context, const Dataset& data, const DataSummary& summary) {
  if (data.has_images()) context.say("Blank images: {}", summary.blank.size());
  std::vector<Rows> blanks;
  blanks.reserve(summary.blank.size());
  for (const Index row : summary.blank) blanks.push_back({row});
  say_examples(context, data, blanks);
  context.say("Copies: {}, which leaves {} distinct", data.size() - summary.distinct,
              summary.distinct);
  say_examples(context, data, summary.copies);
  if (summary.conflicts.empty()) return;
  context.say("Samples with copies under different labels: {}", summary.conflicts.size());
  say_examples(context, data, summary.conflicts);
}

ExitCode run(const InspectArgs& args, Context& context) {
  const auto [data, summary, sheets] = inspect(args.data, args.options);
  context.skip_all(data.skipped);
  context.emit(inspection_json(data, summary));
  say_contents(context, data, summary);
  context.say("");
  say_classes(context, data, summary);
  context.say("");
  say_parts(context, data);
  say_flaws(context, data, summary);
  if (!sheets.empty())
    context.say("Wrote {} to {}", counted(std::ssize(sheets), "contact sheet"),
                args.options.sheets);
  return context.outcome();
}

}  // namespace

Command inspect_command() {
  return make_command<InspectArgs>("inspect", "Show what a labelled set holds, and its flaws",
                                   declare, run);
}

}  // namespace facespan::cli
