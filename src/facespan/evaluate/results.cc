#include "facespan/evaluate/results.h"

#include <algorithm>
#include <unordered_set>

#include "facespan/evaluate/matching.h"

namespace facespan {
namespace {

// A mean over the classes of one split would pass over the classes that it does not test, which are
// the small ones. So these are taken over all the splits' predictions together.
bool is_over_classes(std::string_view name) {
  return name == "balanced_accuracy" || name == "macro_f1";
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
    mean.value += measure.value;
    mean.trials = std::max(mean.trials, measure.trials);
  }
  mean.value /= static_cast<double>(measures.size());  // Last, or ones could add up to over 1.
  return mean;
}

Curve mean_curve(const std::vector<Round>& rounds, Curve Round::* curve) {
  Curve mean;
  double count = 0;
  for (const Round& round : rounds) {
    if ((round.*curve).thresholds.empty()) continue;
    ++count;
    for (const auto list : {&Curve::false_accepts, &Curve::true_accepts, &Curve::thresholds}) {
      const std::vector<double>& values = round.*curve.*list;
      (mean.*list).resize(values.size());
      for (std::size_t i = 0; i < values.size(); ++i)
        (mean.*list)[i] += (values[i] - (mean.*list)[i]) / count;
    }
  }
  return mean;
}

// A difference must hold both over the splits and over the test items to count.
double p_value_between(const Result& first, const Result& second, const Evaluation& evaluation,
                       const Design& design) {
  const std::vector<double>& ours = first.find(evaluation.headline)->values;
  const std::vector<double>& theirs = second.find(evaluation.headline)->values;
  if (ours.size() != theirs.size()) return 1;
  std::vector<double> over_splits(ours.size());
  std::ranges::transform(ours, theirs, over_splits.begin(), std::minus());
  std::vector<double> over_items;
  for (const auto& [item, credit] : first.credits) {
    if (second.credits.contains(item)) over_items.push_back(credit - second.credits.at(item));
  }
  if (design.is_fixed) return p_value_over_cases(over_items);
  return std::max(p_value_over_splits(over_splits, design.test_to_training),
                  p_value_over_cases(over_items));
}

}  // namespace

const Metric* Measured::find(std::string_view name) const {
  const auto found = std::ranges::find(metrics, name, &Metric::name);
  return found == metrics.end() ? nullptr : &*found;
}

std::string Result::title() const {
  const std::string& name = label.empty() ? pipeline : label;
  return tuning.empty() ? name : fmt::format("{}, tuned by {}", name, tuning);
}

std::vector<std::pair<std::string, int>> Result::choices() const {
  std::map<std::string, int> counts;
  for (const Tuning& each : tunings) ++counts[each.best.text()];
  std::vector<std::pair<std::string, int>> ranked(counts.begin(), counts.end());
  std::ranges::stable_sort(ranked, std::greater(), &std::pair<std::string, int>::second);
  return ranked;
}

Design Design::of(const Dataset& data, const Evaluation& evaluation) {
  std::unordered_set<std::uint64_t> distinct;
  double test = 0;
  double training = 0;
  for (const Split& split : evaluation.splits) {
    for (const Index row : split.test) distinct.insert(data.samples[row].fingerprint);
    test += static_cast<double>(split.test.size());
    training += static_cast<double>(split.training.size());
  }
  return {.roster = Roster::of(data),
          .test_to_training = test / std::max(training, 1.0),
          .distinct_share = static_cast<double>(distinct.size()) / test,
          .pools_splits = evaluation.split == "loo",
          .is_fixed = evaluation.split == "pairs" || evaluation.split == kAllSamples};
}

void ResultBuilder::add(Findings findings) {
  for (const auto& [row, cause] : findings.rejections) rejections_.emplace(row, cause);
  open_.append(std::move(findings));
  if (!design_.pools_splits) close_round();
}

void ResultBuilder::measure(const Findings& findings, Rounds& rounds) const {
  Round round = scoring_.measure(findings);
  if (round.measures.empty() && &rounds != &whole_)
    return;  // The split tests none of the category.
  for (const std::vector<Measure>& list : by_name(findings.measures))
    round.measures.push_back(mean_of(list));
  for (auto& [name, rate] : std::exchange(round.rates, {})) {
    ClusteredRate& sum = rounds.rates[name];
    if (sum.trials() == 0) std::swap(sum, rate);
    sum.add(rate);
  }
  rounds.all.push_back(std::move(round));
  rounds.pooled.append({.predictions = findings.predictions,
                        .predictions_without_copies = findings.predictions_without_copies});
}

void ResultBuilder::close_round() {
  Findings findings = std::exchange(open_, {});
  scoring_.judge(findings);
  measure(findings, whole_);
  const std::vector<Findings> parts = findings.by_category(design_.roster);
  for (std::size_t i = 0; i < parts.size(); ++i) measure(parts[i], categories_[i]);
  add_to_matrix(findings, matrix_);
  qualities_.add(findings);
  keep_worst_pairs(findings, worst_pairs_);
  galleries_ = findings.galleries;
  score_ = findings.score;
}

// A category has few samples in a split, so all its metrics that can be pooled are.
Measured ResultBuilder::summarize(const Rounds& rounds, const Round& pooled,
                                  bool is_category) const {
  Measured result{.roc = mean_curve(rounds.all, &Round::roc),
                  .open_set = mean_curve(rounds.all, &Round::open_set)};
  for (double& threshold : result.roc.thresholds) threshold = in_users_terms(threshold, score_);
  std::vector<Measure> measures;
  for (const Round& round : rounds.all)
    measures.insert(measures.end(), round.measures.begin(), round.measures.end());

  for (const std::vector<Measure>& list : by_name(measures)) {
    Metric& metric = result.metrics.emplace_back(list[0].name);
    Evidence evidence{design_.test_to_training};
    for (const Measure& measure : list) {
      metric.values.push_back(measure.value);
      evidence.trials += measure.trials * design_.distinct_share;
    }
    std::optional<double> whole;
    const auto over_all = std::ranges::find(pooled.measures, metric.name, &Measure::name);
    if (const auto counted = rounds.rates.find(metric.name); counted != rounds.rates.end()) {
      const ClusteredRate& rate = counted->second;
      whole = rate.share();
      evidence.trials = rate.independent_trials();
      metric.events = rate.events();
      metric.trials = rate.trials();
    } else if (over_all != pooled.measures.end() && (is_category || is_over_classes(metric.name))) {
      whole = over_all->value;
      evidence.trials = over_all->trials * design_.distinct_share;
    }
    metric.estimate = estimate(metric.values, evidence, whole);
    if (design_.is_fixed || metric.trials > 0 || (whole && is_category))
      metric.estimate.interval = estimate({&metric.estimate.mean, 1}, evidence).interval;
  }
  return result;
}

void ResultBuilder::finish(Result& result) {
  if (design_.pools_splits) close_round();
  const Round pooled = scoring_.measure(whole_.pooled);
  static_cast<Measured&>(result) = summarize(whole_, pooled, false);
  result.credits = pooled.credits;
  if (result.credits.empty()) {
    for (const Round& round : whole_.all) {
      for (const auto& [item, credit] : round.credits) result.credits[item] += credit;
    }
  }
  for (std::size_t i = 0; i < categories_.size(); ++i) {
    result.by.push_back({summarize(categories_[i], scoring_.measure(categories_[i].pooled), true),
                         design_.roster.categories[i]});
  }
  for (const GalleryTrials& trials : galleries_)
    result.by[trials.category].galleries.push_back(trials);
  result.matrix = std::move(matrix_);
  result.by_quality = qualities_.curve();
  result.worst_pairs = std::move(worst_pairs_);
  result.score = score_;
  result.predictions = std::move(whole_.pooled.predictions);
  result.rejections = std::move(rejections_);
}

double merit_of(const Measured& result, std::string_view headline) {
  const double mean = result.find(headline)->estimate.mean;
  return headline == "rmse" || headline == "eer" ? -mean : mean;
}

void rank_results(Evaluation& evaluation, const Design& design) {
  if (!evaluation.has_true_pairs()) return;
  const std::vector<Result>& results = evaluation.results;
  const auto merit = [&](Index i) { return merit_of(results[i], evaluation.headline); };
  std::vector<double> p_values;
  for (Index later = 1; later < std::ssize(results); ++later) {
    if (merit(later) > merit(evaluation.best)) evaluation.best = later;
    for (Index earlier = 0; earlier < later; ++earlier) {
      const double lead = merit(later) - merit(earlier);
      evaluation.comparisons.push_back(
          {lead > 0 ? later : earlier, lead > 0 ? earlier : later, std::abs(lead)});
      p_values.push_back(p_value_between(results[earlier], results[later], evaluation, design));
    }
  }
  p_values = corrected_p_values(p_values);
  for (std::size_t i = 0; i < p_values.size(); ++i) evaluation.comparisons[i].p_value = p_values[i];
}

}  // namespace facespan
