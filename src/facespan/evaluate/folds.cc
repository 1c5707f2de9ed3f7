#include "facespan/evaluate/folds.h"

#include <algorithm>

#include "facespan/core/advice.h"
#include "facespan/pipeline/trials.h"

namespace facespan {
namespace {

constexpr Index kMaxRowsLeftOut = 2000;
constexpr Index kRowsForOneHoldout = 10'000;

Rows sorted(std::span<const Index> rows) {
  Rows result(rows.begin(), rows.end());
  std::ranges::sort(result);
  return result;
}

// Those that can be held out with their group and leave their class a row to learn from.
Rows rows_to_spare(const Dataset& data, std::span<const Index> rows) {
  const std::vector<Rows> groups = split_groups(data, rows);
  std::vector<int> group_counts(data.classes.size());
  for (const Rows& group : groups) {
    for (const int label : classes_in(data, group)) ++group_counts[label];
  }
  Rows spare;
  for (const Rows& group : groups) {
    const auto is_elsewhere = [&](int label) { return group_counts[label] > 1; };
    if (std::ranges::all_of(data.labels(group), is_elsewhere)) {
      spare.insert(spare.end(), group.begin(), group.end());
    }
  }
  return sorted(spare);
}

}  // namespace

Rows concatenated(Rows rows, std::span<const Index> more) {
  rows.insert(rows.end(), more.begin(), more.end());
  return rows;
}

Folds make_folds(const Dataset& data, std::span<const Pipeline> settings,
                 std::span<const Index> training, std::span<const Index> validation,
                 const TuningOptions& options) {
  const Rows all = sorted(training);
  const bool given = !options.rule || options.rule->kind == SplitRule::Kind::kGiven;
  if (given && !validation.empty()) {
    return {{{.training = all, .test = sorted(validation)}}, "validation rows"};
  }
  const Rows spare = options.fit.hidden ? all : rows_to_spare(data, all);
  const auto groups = std::ssize(split_groups(data, spare));
  if (groups < 2) {
    throw InputError(
        "tuning holds training samples out, but no class has one to spare; add samples, or give "
        "single values instead of lists. To see the test result at each value, {} takes {}",
        task_text("evaluate"), option_text("sweep"));
  }
  const bool exact = std::ranges::all_of(settings, leaves_out_exactly);
  SplitRule rule{.count = static_cast<int>(std::min<Index>(5, groups))};
  if (exact && std::ssize(all) <= kMaxRowsLeftOut) rule = {.kind = SplitRule::Kind::kLeaveOneOut};
  if (std::ssize(all) >= kRowsForOneHoldout) rule = SplitRule::parse("holdout:0.2");
  rule = options.rule.value_or(rule);
  if (exact && rule.kind == SplitRule::Kind::kLeaveOneOut) {
    return {{{.training = all, .test = spare}}, rule.text(), true};
  }

  Folds folds{make_splits(data, spare, rule, options.repeats, options.fit.seed), rule.text()};
  Rows needed;
  std::ranges::set_difference(all, spare, std::back_inserter(needed));
  for (Split& split : folds.splits) {
    split.training = concatenated(split.training, needed);
    std::ranges::sort(split.training);
  }
  std::erase_if(folds.splits, [&](const Split& split) {
    return !options.fit.hidden && classes_in(data, split.training).size() < 2;
  });
  if (folds.splits.empty()) {
    throw InputError("tuning by {} leaves one class to learn from; choose another way",
                     folds.method);
  }
  return folds;
}

bool can_tune(const Dataset& data, std::span<const Index> rows) {
  return classes_in(data, rows).size() > 1 &&
         split_groups(data, rows_to_spare(data, rows)).size() > 1;
}

}  // namespace facespan
