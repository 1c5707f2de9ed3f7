#include "facespan/evaluate/caveats.h"

#include <algorithm>
#include <set>

#include "facespan/core/advice.h"
#include "facespan/core/text.h"
#include "facespan/data/clip_files.h"

namespace facespan {
namespace {

using Notes = std::vector<std::string>;

// "3 test photos".
std::string test_samples(Index count, const Evaluation& evaluation) {
  return counted(count, worded(evaluation.options.tests_all() ? "sample" : "test sample",
                               evaluation.of_people));
}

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
    notes.push_back(fmt::format("{} had no {} and could only be misnamed, such as {}.",
                                test_samples(std::ssize(unlearnt), evaluation),
                                worded("training sample of the same class", evaluation.of_people),
                                data.samples[*unlearnt.begin()].name));
  }
  if (const Index untested = std::ssize(data.classes) - std::ssize(tested); untested > 0) {
    notes.push_back(fmt::format("{} of the {} {}.", untested, data.classes.size(),
                                worded("classes had no test sample", evaluation.of_people)));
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

// For images of one size in which many faces are missed, but those found all lie in one place.
std::string advice_on_crops(const Workspace& workspace, const Result& result) {
  constexpr float kMostStray = 0.06F;
  const Dataset& data = workspace.data();
  const cv::Size size = data.samples.front().size;
  const Pipeline& pipeline = result.tunings[0].best;
  if (50 * std::ssize(result.rejections) < data.size() ||
      !Plan::of(pipeline).images.needs_detector ||
      std::ranges::count(data.samples, size, &Sample::size) < data.size())
    return "";
  Rows rows = data.all_rows();
  std::erase_if(rows, [&](Index row) { return result.rejections.contains(row); });
  std::vector<float> across;
  std::vector<float> down;
  for (const Face& face : workspace.faces(pipeline, evenly_chosen(rows, 64))) {
    across.push_back(0.5F - (face.landmarks[1].x - face.landmarks[0].x) / 2 / size.width);
    down.push_back((face.landmarks[0].y + face.landmarks[1].y) / 2 / size.height);
  }
  if (down.empty() || quantile(down, 0.75) - quantile(down, 0.25) > kMostStray) return "";
  return fmt::format(" If these are crops that are aligned already, leave 'face' out{}.",
                     Plan::of(pipeline).images.descriptor.describe_crop
                         ? fmt::format(", and write embed(eyes=({:.2f}, {:.2f}))",
                                       quantile(across, 0.5), quantile(down, 0.5))
                         : "");
}

void check_rejections(const Workspace& workspace, const Evaluation& evaluation, Notes& notes) {
  const Dataset& data = workspace.data();
  for (const Result& result : evaluation.results) {
    if (result.rejections.empty()) continue;
    const auto& [row, cause] = *result.rejections.begin();
    const Task task = evaluation.options.parsed_task();
    notes.push_back(fmt::format(
        "{} could not be used, such as {}: {}. Each {}.{}",
        test_samples(std::ssize(result.rejections), evaluation), data.samples[row].name, cause,
        task == Task::kComplete || !evaluation.has_true_pairs() ? "is left out"
        : task == Task::kVerify
            ? "counts as an error, but not in the false match and non-match rates"
            : "counts as an error",
        advice_on_crops(workspace, result)));
  }
}

void check_identities(const Dataset& data, const Evaluation& evaluation, Notes& notes) {
  if (data.has_identities) return;
  notes.push_back(evaluation.options.task == "verify"
                      ? fmt::format("Nothing but the groups is known of {}, so every two {} count "
                                    "as two people, and anyone who is there twice raises the false "
                                    "matches. If each group is one person, leave out {}.",
                                    data.source, worded("samples", evaluation.of_people),
                                    option_text("by"))
                      : fmt::format("The groups of {} are the classes themselves. For the false "
                                    "matches within each, add {}.",
                                    option_text("by"), option_text("task", "verify")));
}

// What a pipeline takes for granted of the samples.
void check_assumptions(const Workspace& workspace, const Result& result, Notes& notes) {
  const Pipeline& pipeline = result.tunings[0].best;
  for (const Call& call : pipeline.chain()) {
    if (const Argument* start = call.find("start")) {
      notes.push_back(
          fmt::format("The net starts from {}, so the figures hold only if that was not trained on "
                      "the test samples.",
                      start->text));
    }
    if (call.name != "embed" || call.find("eyes")) continue;
    if (const auto describer = workspace.describer(pipeline);
        describer->encoder() && !describer->analyser()) {
      notes.emplace_back(
          "With no 'face' before it, 'embed' takes each image as a crop that is aligned as "
          "ArcFace's are. For other crops give embed(eyes=(X, Y)), and for whole photos write "
          "'face | embed'.");
    }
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

void check_rare_strangers(const Evaluation& evaluation, Notes& notes) {
  const Index strangers = std::lround(evaluation.results[0].open_set.impostors);
  const double rate = evaluation.options.pair_rate();
  if (strangers == 0 || static_cast<double>(strangers) * rate >= 1) return;
  notes.push_back(fmt::format(
      "With {} of strangers, a split cannot show a rate as low as {:g} %, so the open-set "
      "rate is at a threshold that names none.",
      test_samples(strangers, evaluation), 100 * rate));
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
    if (2 * count > result.tunings.size()) notes.push_back(sentence);
  }
}

}  // namespace

void check_rare_matches(const Evaluation& evaluation, std::vector<std::string>& notes) {
  const Metric* matches = evaluation.results[0].find("false_match_rate");
  if (!matches || evaluation.options.threshold) return;
  const Index pairs = matches->trials / std::ssize(matches->values);
  if (static_cast<double>(pairs) * evaluation.options.pair_rate() >= 1) return;
  notes.push_back(
      fmt::format("A test of {} cannot show a false match rate as low as {:g} %, so its match "
                  "threshold lets none pass.",
                  counted(pairs, "false pair"), 100 * evaluation.options.pair_rate()));
}

std::vector<std::string> caveats(const Workspace& workspace, const Evaluation& evaluation) {
  const Dataset& data = workspace.data();
  Notes notes;
  if (evaluation.options.repeats > 1 &&
      (evaluation.split == "pairs" || !SplitRule::parse(evaluation.split).is_random())) {
    notes.push_back(fmt::format("The split '{}' is always the same, so it was not repeated.",
                                evaluation.split));
  }
  check_coverage(data, evaluation, notes);
  check_groups(data, evaluation.splits[0], notes);
  check_rejections(workspace, evaluation, notes);
  check_identities(data, evaluation, notes);
  check_rare_matches(evaluation, notes);
  check_rare_strangers(evaluation, notes);
  for (const Result& result : evaluation.results) {
    check_assumptions(workspace, result, notes);
    check_hindsight(data, result, notes);
    check_tunings(result, notes);
  }
  if (evaluation.results.size() > 3 && evaluation.has_true_pairs() && evaluation.best) {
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
