#include "facespan/evaluate/caveats.h"

#include <algorithm>
#include <set>

#include "facespan/core/text.h"
#include "facespan/data/clip_files.h"

namespace facespan {
namespace {

using Notes = std::vector<std::string>;

void check_coverage(const Dataset& data, const Evaluation& evaluation, Notes& notes) {
  if (evaluation.split == "pairs" || evaluation.options.parsed_task() == Task::kComplete) return;
  std::set<Index> unlearnt;
  std::set<int> tested;
  for (const Split& split : evaluation.splits) {
    const std::vector<Index> counts = data.class_counts(split.training);
    for (const Index row : split.test) {
      tested.insert(data.samples[row].label);
      if (counts[data.samples[row].label] == 0) unlearnt.insert(row);
    }
  }
  if (!unlearnt.empty() && evaluation.options.strangers == 0 &&
      !evaluation.results[0].predictions.empty()) {
    notes.push_back(fmt::format(
        "{} had no training sample of the same class and could only be misnamed, such as {}.",
        counted(std::ssize(unlearnt), "test sample"), data.samples[*unlearnt.begin()].name));
  }
  if (const Index untested = std::ssize(data.classes) - std::ssize(tested); untested > 0) {
    notes.push_back(
        fmt::format("{} of the {} classes had no test sample.", untested, data.classes.size()));
  }
}

// Only the splits that are not random can part a group.
void check_groups(const Dataset& data, const Split& split, Notes& notes) {
  if (data.groups.empty()) return;
  std::set<int> trained;
  std::set<int> parted;
  for (const Index row : split.training) trained.insert(data.samples[row].group);
  for (const Index row : split.test) {
    if (trained.contains(data.samples[row].group)) parted.insert(data.samples[row].group);
  }
  if (parted.empty()) return;
  notes.push_back(
      fmt::format("This split has {} on both sides, which flatters the result; kfold and holdout "
                  "keep groups whole.",
                  counted(std::ssize(parted), "group")));
}

void check_rejections(const Dataset& data, const Evaluation& evaluation, Notes& notes) {
  for (const Result& result : evaluation.results) {
    if (result.rejections.empty()) continue;
    const auto& [row, cause] = *result.rejections.begin();
    notes.push_back(fmt::format(
        "{} could not be used, such as {}: {}. Each {}.",
        counted(std::ssize(result.rejections), "test sample"), data.samples[row].name, cause,
        evaluation.options.parsed_task() == Task::kComplete ? "is left out"
                                                            : "counts as an error"));
  }
}

void check_hindsight(const Dataset& data, const Result& result, Notes& notes) {
  const Chain& chain = result.tunings[0].best.chain();
  if (!tells_outcomes(data) || std::ranges::count(chain, "throw", &Call::name) > 0 ||
      data.has_numbers())
    return;
  notes.push_back(fmt::format(
      "'{}' sees what happens after the ball leaves the hand, which can give the outcome away. "
      "To predict a shot, describe it with 'throw' alone.",
      result.title()));
}

void check_tunings(const Result& result, Notes& notes) {
  std::map<std::string, std::size_t> edges;
  for (const Tuning& tuning : result.tunings) {
    notes.insert(notes.end(), tuning.left_out.begin(), tuning.left_out.end());
    for (const TunedOption& option : tuning.options) {
      // The ranges of `auto` are not the user's to widen.
      if (option.at_edge && tuning.candidates.empty()) ++edges[option.edge_note()];
    }
  }
  for (const auto& [sentence, count] : edges) {
    if (2 * count >= result.tunings.size()) notes.push_back(sentence);
  }
}

}  // namespace

std::vector<std::string> caveats(const Dataset& data, const Evaluation& evaluation) {
  Notes notes;
  if (evaluation.options.repeats > 1 &&
      (evaluation.split == "pairs" || !SplitRule::parse(evaluation.split).is_random())) {
    notes.push_back(fmt::format("The split '{}' is always the same, so it was not repeated.",
                                evaluation.split));
  }
  check_coverage(data, evaluation, notes);
  check_groups(data, evaluation.splits[0], notes);
  check_rejections(data, evaluation, notes);
  for (const Result& result : evaluation.results) {
    check_hindsight(data, result, notes);
    check_tunings(result, notes);
  }
  if (evaluation.results.size() > 3) {
    notes.push_back(
        fmt::format("The best of {} pipelines is picked by its test figure, which flatters it. To "
                    "choose a setting fairly, list its values in one pipeline.",
                    evaluation.results.size()));
  }
  std::set<std::string> said;
  std::erase_if(notes, [&](const std::string& sentence) { return !said.insert(sentence).second; });
  return notes;
}

}  // namespace facespan
