#include "facespan/evaluate/results.h"

#include <algorithm>
#include <unordered_set>

namespace facespan {
namespace {

double test_to_training(const std::vector<Split>& splits) {
  double test = 0;
  double training = 0;
  for (const Split& split : splits) {
    test += static_cast<double>(split.test.size());
    training += static_cast<double>(split.training.size());
  }
  return test / std::max(training, 1.0);
}

// Testing a sample again, or a copy of it, is no new trial.
double distinct_share(const Dataset& data, const std::vector<Split>& splits) {
  std::unordered_set<std::uint64_t> distinct;
  std::size_t tested = 0;
  for (const Split& split : splits) {
    for (const Index row : split.test) distinct.insert(data.samples[row].fingerprint);
    tested += split.test.size();
  }
  return static_cast<double>(distinct.size()) / static_cast<double>(tested);
}

// The measures of each name, in the order in which the names first appear.
std::vector<std::vector<Measure>> by_name(const std::vector<Measure>& measures) {
  std::vector<std::vector<Measure>> lists;
  for (const Measure& measure : measures) {
    auto list =
        std::ranges::find(lists, measure.name, [](const auto& each) { return each[0].name; });
    if (list == lists.end()) list = lists.emplace(list);
    list->push_back(measure);
  }
  return lists;
}

Measure mean_of(const std::vector<Measure>& measures) {
  Measure mean{measures[0].name};
  for (const Measure& measure : measures) {
    mean.value += measure.value / static_cast<double>(measures.size());
    mean.trials = std::max(mean.trials, measure.trials);
  }
  return mean;
}

std::vector<double> mean_curve(const std::vector<Round>& rounds,
                               std::vector<double> Round::* curve) {
  std::vector<double> mean;
  double count = 0;
  for (const Round& round : rounds) {
    if ((round.*curve).empty()) continue;
    mean.resize((round.*curve).size());
    ++count;
    for (std::size_t i = 0; i < mean.size(); ++i) mean[i] += ((round.*curve)[i] - mean[i]) / count;
  }
  return mean;
}

// The folds of a list of pairs are parts of one fixed test, not draws of a split, and may be too
// few for a t-test. So only the pairs themselves say how sure a metric is.
bool is_fixed_test(const Evaluation& evaluation) { return evaluation.split == "pairs"; }

// A difference must hold both over the splits and over the test items to count.
double p_value_between(const Result& first, const Result& second, const Evaluation& evaluation) {
  const std::vector<double>& ours = first.find(evaluation.headline)->values;
  const std::vector<double>& theirs = second.find(evaluation.headline)->values;
  if (ours.size() != theirs.size()) return 1;
  std::vector<double> over_splits(ours.size());
  std::ranges::transform(ours, theirs, over_splits.begin(), std::minus());
  std::vector<double> over_items;
  for (const auto& [item, credit] : first.credits) {
    if (second.credits.contains(item)) over_items.push_back(credit - second.credits.at(item));
  }
  if (is_fixed_test(evaluation)) return p_value_over_cases(over_items);
  return std::max(p_value_over_splits(over_splits, test_to_training(evaluation.splits)),
                  p_value_over_cases(over_items));
}

}  // namespace

const Metric* Result::find(std::string_view name) const {
  const auto found = std::ranges::find(metrics, name, &Metric::name);
  return found == metrics.end() ? nullptr : &*found;
}

std::string Result::title() const {
  return tuning.empty() ? pipeline : fmt::format("{}, tuned by {}", pipeline, tuning);
}

std::vector<std::pair<std::string, int>> Result::choices() const {
  std::map<std::string, int> counts;
  for (const Tuning& each : tunings) ++counts[each.best.text()];
  std::vector<std::pair<std::string, int>> ranked(counts.begin(), counts.end());
  std::ranges::stable_sort(ranked, std::greater(), &std::pair<std::string, int>::second);
  return ranked;
}

void ResultBuilder::add(const Findings& findings) {
  predictions_.insert(predictions_.end(), findings.predictions.begin(), findings.predictions.end());
  for (const auto& [row, cause] : findings.rejections) rejections_.emplace(row, cause);
  open_.append(findings);
  if (evaluation_.split != "loo") close_round();  // One row has no accuracy worth the name.
}

void ResultBuilder::close_round() {
  Round round = protocol_.measure(open_);
  for (const std::vector<Measure>& list : by_name(open_.measures))
    round.measures.push_back(mean_of(list));
  rounds_.push_back(std::move(round));
  open_ = {};
}

void ResultBuilder::finish(Result& result) {
  if (evaluation_.split == "loo") close_round();
  std::vector<Measure> measures;
  for (const Round& round : rounds_) {
    measures.insert(measures.end(), round.measures.begin(), round.measures.end());
    for (const auto& [item, credit] : round.credits) result.credits[item] += credit;
  }
  const double distinct = distinct_share(data_, evaluation_.splits);
  for (const std::vector<Measure>& list : by_name(measures)) {
    Metric metric{list[0].name};
    Evidence evidence{test_to_training(evaluation_.splits)};
    for (const Measure& measure : list) {
      metric.values.push_back(measure.value);
      evidence.trials += measure.trials * distinct;
    }
    metric.estimate = estimate(metric.values, evidence);
    if (is_fixed_test(evaluation_)) {
      metric.estimate.interval = estimate({&metric.estimate.mean, 1}, evidence).interval;
    }
    result.metrics.push_back(std::move(metric));
  }
  result.roc = mean_curve(rounds_, &Round::roc);
  result.open_set = mean_curve(rounds_, &Round::open_set);
  result.predictions = std::move(predictions_);
  result.rejections = std::move(rejections_);
}

double merit_of(const Result& result, std::string_view headline) {
  const double mean = result.find(headline)->estimate.mean;
  return headline == "rmse" || headline == "eer" ? -mean : mean;
}

void rank_results(Evaluation& evaluation) {
  const std::vector<Result>& results = evaluation.results;
  const auto merit = [&](Index i) { return merit_of(results[i], evaluation.headline); };
  std::vector<double> p_values;
  for (Index later = 1; later < std::ssize(results); ++later) {
    if (merit(later) > merit(evaluation.best)) evaluation.best = later;
    for (Index earlier = 0; earlier < later; ++earlier) {
      const double lead = merit(later) - merit(earlier);
      evaluation.comparisons.push_back(
          {lead > 0 ? later : earlier, lead > 0 ? earlier : later, std::abs(lead)});
      p_values.push_back(p_value_between(results[earlier], results[later], evaluation));
    }
  }
  p_values = corrected_p_values(p_values);
  for (std::size_t i = 0; i < p_values.size(); ++i) evaluation.comparisons[i].p_value = p_values[i];
}

}  // namespace facespan
