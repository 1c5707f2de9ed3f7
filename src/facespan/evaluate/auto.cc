#include "facespan/evaluate/auto.h"

#include <ranges>

#include "facespan/core/progress.h"
#include "facespan/core/text.h"
#include "facespan/evaluate/auto_candidates.h"

namespace facespan {
namespace {

// The budget of work: every candidate runs on about so many rows, and if there are more, the best
// few run again on a larger share.
constexpr Index kHeatRows = 500;
constexpr Index kFinalRows = 2500;
constexpr Index kFinalists = 3;
constexpr double kHopelessGap = 0.05;  // Of accuracy, behind the leader.

// About `budget` of the rows, in the classes' proportions. Where that would leave each class too
// few to learn from, it takes more of fewer classes.
Rows within_budget(const Dataset& data, std::span<const Index> rows, Index budget, Seed seed) {
  constexpr Index kLeastOfAClass = 6;
  if (std::ssize(rows) <= budget) return {rows.begin(), rows.end()};
  Random random = random_stream(seed);
  std::vector<Rows> by_class(data.classes.size());
  for (const Index i : permutation(std::ssize(rows), random)) {
    by_class[data.samples[rows[i]].label].push_back(rows[i]);
  }
  std::ranges::shuffle(by_class, random);
  std::ranges::stable_partition(by_class, [](const Rows& own) { return own.size() > 1; });
  Rows chosen;
  for (const Rows& own : by_class) {
    if (std::ssize(chosen) > budget + 10 * kLeastOfAClass) break;
    const Index count = std::max(kLeastOfAClass, std::ssize(own) * budget / std::ssize(rows));
    std::ranges::copy(own | std::views::take(count), std::back_inserter(chosen));
  }
  std::ranges::sort(chosen);
  return chosen;
}

struct Entrant {
  Pipeline pipeline;
  Trials trials;
  Trial best;  // With the rows that it rejects counted as wrong.
};

// The entrants, best first.
std::vector<Entrant> race(const Workspace& workspace, const std::vector<Pipeline>& pipelines,
                          const Rows& training, const Rows& validation,
                          const TuningOptions& options) {
  std::vector<Entrant> entrants;
  Progress progress("Trying pipelines", std::ssize(pipelines));
  for (const Pipeline& pipeline : pipelines) {
    const Rows usable = workspace.usable(pipeline, training);
    const bool loses_too_many =
        usable.size() < training.size() && !can_tune(workspace.data(), usable);
    if (!loses_too_many) {
      Trials trials = run_trials(workspace, pipeline.settings(), usable,
                                 workspace.usable(pipeline, validation), options);
      Trial best = trials.all[trials.best()];
      best.validation *= static_cast<double>(usable.size()) / static_cast<double>(training.size());
      entrants.push_back({pipeline, std::move(trials), best});
    }
    progress.advance();
  }
  std::ranges::stable_sort(entrants, std::greater(), [](const Entrant& entrant) {
    return entrant.trials.merit(entrant.best);
  });
  return entrants;
}

// With nothing to hold out, nothing can be compared.
Tuning likeliest(const Workspace& workspace, std::span<const Index> training, Lineup lineup) {
  const auto takes_all = [&](const Pipeline& pipeline) {
    return workspace.rejections(pipeline, training).empty();
  };
  const std::vector<Pipeline> settings =
      std::ranges::find_if(lineup.pipelines, takes_all)->settings();
  lineup.left_out.emplace_back(
      "No class has a sample to spare for comparing pipelines, so the likeliest was taken.");
  return {.best = settings[(settings.size() - 1) / 2], .left_out = std::move(lineup.left_out)};
}

}  // namespace

PipelineOrAuto parse_pipeline_or_auto(std::string_view text) {
  if (clean_name(text) == "auto") return std::nullopt;
  return Pipeline::parse(text);
}

Tuning choose_pipeline(const Workspace& workspace, const PipelineOrAuto& asked,
                       std::span<const Index> training, std::span<const Index> validation,
                       const TuningOptions& options) {
  if (asked) return tune(workspace, *asked, training, validation, options);
  const Dataset& data = workspace.data();
  check_task(data, training, options.fit);
  Lineup lineup = line_up(workspace, training, options);
  if (!options.fit.hidden && validation.empty() && !can_tune(data, training)) {
    return likeliest(workspace, training, std::move(lineup));
  }

  TuningOptions judging = options;
  judging.balanced = lineup.balanced;
  const auto run = [&](const std::vector<Pipeline>& pipelines, Index budget) {
    return race(workspace, pipelines, within_budget(data, training, budget, options.fit.seed),
                within_budget(data, validation, budget, options.fit.seed), judging);
  };
  std::vector<Entrant> entrants = run(lineup.pipelines, kHeatRows);
  if (std::ssize(training) > 2 * kHeatRows) {
    std::vector<Pipeline> finalists;
    for (const Entrant& entrant : entrants | std::views::take(kFinalists)) {
      const double behind = entrants.front().best.validation - entrant.best.validation;
      if (behind <= kHopelessGap) finalists.push_back(entrant.pipeline);
    }
    if (!judging.rule && validation.empty()) judging.rule = SplitRule::parse("holdout:0.4");
    std::ranges::move(run(finalists, kFinalRows), entrants.begin());
  }

  const Entrant& winner = entrants.front();
  Tuning tuning = tuning_of(winner.pipeline, winner.trials);
  // The ranges are auto's own, so a user could not act on a remark about their edges.
  for (TunedOption& option : tuning.options) option.at_edge = false;
  for (const Entrant& entrant : entrants) tuning.candidates.push_back(entrant.best);
  tuning.left_out = std::move(lineup.left_out);
  return tuning;
}

}  // namespace facespan
