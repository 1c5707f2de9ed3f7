#include "facespan/data/splits.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <numeric>
#include <ranges>
#include <unordered_map>

#include "facespan/core/error.h"
#include "facespan/core/text.h"

namespace facespan {
namespace {

using Kind = SplitRule::Kind;

// Zero, which no rule takes, unless all of `text` is a number.
template <class Number>
Number number_in(std::string_view text) {
  Number value{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && end == text.end() ? value : Number{};
}

SplitRule counting_rule(Kind kind, std::string_view text, std::string_view argument, int least) {
  const int count = number_in<int>(argument);
  if (count < least) {
    throw InputError("the split '{}' needs a whole number of {} or more after a colon", text,
                     least);
  }
  return {.kind = kind, .count = count};
}

SplitRule holdout_rule(std::string_view text, std::string_view argument) {
  const std::size_t comma = argument.find(',');
  const bool validates = comma != std::string_view::npos;
  const double validation = validates ? number_in<double>(argument.substr(0, comma)) : 0;
  const auto test = number_in<double>(validates ? argument.substr(comma + 1) : argument);
  if (test > 0 && (validation > 0 || !validates) && validation + test < 1) {
    return {.kind = Kind::kHoldout, .validation_share = validation, .test_share = test};
  }
  throw InputError(
      "the split '{}' needs shares above 0 that add up to less than 1, as in holdout:0.2 or "
      "holdout:0.1,0.1",
      text);
}

void append(Rows& rows, const Rows& more) { rows.insert(rows.end(), more.begin(), more.end()); }

std::map<int, Index> counts_in(const Dataset& data, const Rows& group) {
  std::map<int, Index> counts;
  for (const Index row : group) ++counts[data.samples[row].label];
  return counts;
}

Split first_of_each(const Dataset& data, std::span<const Index> rows, int count) {
  Split split;
  std::vector<int> taken(data.classes.size());
  for (const Index row : rows) {
    (taken[data.samples[row].label]++ < count ? split.training : split.test).push_back(row);
  }
  return split;
}

Split given(const Dataset& data, std::span<const Index> rows) {
  Split split;
  for (const Index row : rows) {
    const Part part = data.samples[row].part;
    (part == Part::kTraining ? split.training
     : part == Part::kTest   ? split.test
                             : split.validation)
        .push_back(row);
  }
  if (split.test.empty()) std::swap(split.test, split.validation);
  if (split.test.empty()) {
    throw InputError(
        "{} names no test rows of its own; give it a 'split' column or train and test folders, or "
        "choose a split such as kfold:5",
        data.source);
  }
  return split;
}

// Rows past the count sit out if their group is in training, since testing them would leak.
Split per_class(const Dataset& data, const std::vector<Rows>& groups, int count) {
  Split split;
  std::vector<int> taken(data.classes.size());
  const auto is_wanted = [&](Index row) { return taken[data.samples[row].label] < count; };
  for (const Rows& group : groups) {
    if (std::ranges::none_of(group, is_wanted)) append(split.test, group);
    for (const Index row : group) {
      if (!is_wanted(row)) continue;
      ++taken[data.samples[row].label];
      split.training.push_back(row);
    }
  }
  return split;
}

// `share` of each count. What rounding leaves over is carried from class to class, in random order,
// so that the total is right too.
std::vector<Index> quotas(const std::vector<Index>& counts, double share, Random& random) {
  std::vector<Index> result(counts.size());
  double owed = 0;
  for (const Index label : permutation(std::ssize(counts), random)) {
    if (counts[label] < 2) continue;
    owed += share * static_cast<double>(counts[label]);
    result[label] = std::clamp<Index>(std::lround(owed), 0, counts[label] - 1);
    owed -= static_cast<double>(result[label]);
  }
  return result;
}

// Removes the groups that bring the classes nearer to `wanted`, and at least one.
Rows take_groups(const Dataset& data, std::vector<Rows>& groups, std::vector<Index> wanted) {
  Rows taken;
  for (Rows& group : groups) {
    const std::map<int, Index> counts = counts_in(data, group);
    Index gain = 0;
    for (const auto [label, count] : counts) {
      gain += std::abs(wanted[label]) - std::abs(wanted[label] - count);
    }
    if (gain <= 0) continue;
    for (const auto [label, count] : counts) wanted[label] -= count;
    append(taken, std::exchange(group, {}));
  }
  if (taken.empty() && !groups.empty())
    taken.swap(*std::ranges::min_element(groups, {}, &Rows::size));
  std::erase(groups, Rows{});
  return taken;
}

Split holdout(const Dataset& data, std::vector<Rows> groups, const std::vector<Index>& counts,
              const SplitRule& rule, Random& random) {
  Split split;
  split.test = take_groups(data, groups, quotas(counts, rule.test_share, random));
  if (rule.validation_share > 0) {
    split.validation = take_groups(data, groups, quotas(counts, rule.validation_share, random));
  }
  for (const Rows& group : groups) append(split.training, group);
  return split;
}

// Deals the groups, largest first, each to the fold that so far has least of its classes.
std::vector<Rows> stratified_folds(const Dataset& data, std::vector<Rows> groups,
                                   const std::vector<Index>& counts, int fold_count) {
  if (std::ssize(groups) < fold_count) {
    throw InputError(
        "cannot make {} folds of {}; ask for fewer", fold_count,
        counted(std::ssize(groups), data.groups.empty() ? "distinct sample" : "group"));
  }
  // Class by class, so that each goes round the folds in turn and they end up level.
  std::ranges::stable_sort(groups, {}, [&](const Rows& group) {
    return std::pair(-std::ssize(group), data.samples[group[0]].label);
  });
  std::vector<Rows> folds(fold_count);
  std::vector<std::vector<Index>> held(fold_count, std::vector<Index>(counts.size()));
  for (const Rows& group : groups) {
    const auto fullness = [&](int fold) {
      double share = 0;
      for (const int label : data.labels(group)) {
        share += static_cast<double>(held[fold][label]) / static_cast<double>(counts[label]);
      }
      return std::pair(share, folds[fold].size());
    };
    const int fold = std::ranges::min(std::views::iota(0, fold_count), {}, fullness);
    for (const Index row : group) ++held[fold][data.samples[row].label];
    append(folds[fold], group);
  }
  return folds;
}

void check_split_count(Index count) {
  if (count > kMaxSplits) {
    throw InputError("{} splits are past the limit of {}; use kfold:10, or fewer repeats", count,
                     kMaxSplits);
  }
}

std::vector<Split> each_as_test(const std::vector<Rows>& folds) {
  check_split_count(std::ssize(folds));
  std::vector<Split> splits(folds.size());
  for (std::size_t i = 0; i < folds.size(); ++i) {
    for (std::size_t j = 0; j < folds.size(); ++j) {
      append(i == j ? splits[i].test : splits[i].training, folds[j]);
    }
  }
  return splits;
}

std::vector<Split> one_repeat(const Dataset& data, std::span<const Index> rows,
                              const SplitRule& rule, Random random) {
  if (rule.kind == Kind::kFirst) return {first_of_each(data, rows, rule.count)};
  if (rule.kind == Kind::kGiven) return {given(data, rows)};
  std::vector<Rows> groups = split_groups(data, rows);
  if (rule.kind == Kind::kLeaveOneOut) return each_as_test(groups);
  std::ranges::shuffle(groups, random);
  if (rule.kind == Kind::kPerClass) return {per_class(data, groups, rule.count)};
  const std::vector<Index> counts = data.class_counts(rows);
  if (rule.kind == Kind::kHoldout) return {holdout(data, std::move(groups), counts, rule, random)};
  return each_as_test(stratified_folds(data, std::move(groups), counts, rule.count));
}

}  // namespace

SplitRule SplitRule::parse(std::string_view text) {
  std::string plain = fold_case(text);
  std::erase(plain, ' ');
  const std::size_t colon = plain.find(':');
  const std::string name = plain.substr(0, colon);
  const std::string argument = colon == std::string::npos ? "" : plain.substr(colon + 1);
  if (plain == "kfold") return {};
  if (plain == "loo") return {.kind = Kind::kLeaveOneOut};
  if (plain == "given") return {.kind = Kind::kGiven};
  if (name == "first") return counting_rule(Kind::kFirst, text, argument, 1);
  if (name == "per-class") return counting_rule(Kind::kPerClass, text, argument, 1);
  if (name == "kfold") return counting_rule(Kind::kFolds, text, argument, 2);
  if (name == "holdout") return holdout_rule(text, argument);
  const std::vector<std::string> names{"first", "per-class", "holdout", "kfold", "loo", "given"};
  throw InputError(
      "there is no split '{}'{}\nThe splits are first:N, per-class:N, holdout:F, holdout:V,T, "
      "kfold:K, loo and given.",
      text, did_you_mean(name, names));
}

std::string SplitRule::text() const {
  if (kind == Kind::kFirst) return fmt::format("first:{}", count);
  if (kind == Kind::kPerClass) return fmt::format("per-class:{}", count);
  if (kind == Kind::kFolds) return fmt::format("kfold:{}", count);
  if (kind == Kind::kLeaveOneOut) return "loo";
  if (kind == Kind::kGiven) return "given";
  return validation_share > 0 ? fmt::format("holdout:{},{}", validation_share, test_share)
                              : fmt::format("holdout:{}", test_share);
}

bool SplitRule::is_random() const {
  return kind == Kind::kPerClass || kind == Kind::kHoldout || kind == Kind::kFolds;
}

std::vector<Rows> split_groups(const Dataset& data, std::span<const Index> rows) {
  // Union-find over positions in `rows`: a copy that lies in two groups binds them both.
  std::vector<std::size_t> parent(rows.size());
  std::iota(parent.begin(), parent.end(), 0);
  const auto root = [&](std::size_t i) {
    while (parent[i] != i) i = parent[i] = parent[parent[i]];
    return i;
  };
  const auto unite = [&](std::size_t i, std::size_t j) { parent[root(i)] = root(j); };
  std::unordered_map<std::uint64_t, std::size_t> first_copy;
  std::unordered_map<int, std::size_t> first_in_group;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Sample& sample = data.samples[rows[i]];
    unite(i, first_copy.emplace(sample.fingerprint, i).first->second);
    if (sample.group >= 0) unite(i, first_in_group.emplace(sample.group, i).first->second);
  }
  std::vector<Rows> groups(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) groups[root(i)].push_back(rows[i]);
  std::erase(groups, Rows{});
  return groups;
}

std::vector<Index> split_group_numbers(const Dataset& data, std::span<const Index> rows) {
  std::vector<Index> numbers(data.size());
  for (const Rows& group : split_groups(data, rows)) {
    for (const Index row : group) numbers[row] = group.front();
  }
  return numbers;
}

std::vector<Split> make_splits(const Dataset& data, std::span<const Index> rows,
                               const SplitRule& rule, int repeats, Seed seed) {
  if (repeats < 1) throw InputError("cannot repeat a split {} times; give 1 or more", repeats);
  if (!rule.is_random()) repeats = 1;
  check_split_count(Index{repeats} * (rule.kind == Kind::kFolds ? rule.count : 1));
  std::vector<Split> splits;
  for (int repeat = 0; repeat < repeats; ++repeat) {
    for (Split& split : one_repeat(data, rows, rule, random_stream(seed, repeat))) {
      if (split.training.empty() || split.test.empty()) {
        throw InputError(
            "the split {} leaves nothing to {} on among {}, of which the largest class has {}{}; "
            "choose another split or add samples",
            rule.text(), split.test.empty() ? "test" : "train", counted(std::ssize(rows), "sample"),
            std::ranges::max(data.class_counts(rows)),
            data.groups.empty() ? "" : ", with each group on one side");
      }
      for (Rows* side : {&split.training, &split.validation, &split.test}) std::ranges::sort(*side);
      splits.push_back(std::move(split));
    }
  }
  return splits;
}

}  // namespace facespan
