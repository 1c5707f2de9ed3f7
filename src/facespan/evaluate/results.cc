#include "facespan/evaluate/results.h"

#include <algorithm>
#include <numeric>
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
    mean.impostors += ((round.*curve).impostors - mean.impostors) / count;
    for (const auto list : {&Curve::false_accepts, &Curve::true_accepts, &Curve::thresholds}) {
      const std::vector<double>& values = round.*curve.*list;
      (mean.*list).resize(values.size());
      for (std::size_t i = 0; i < values.size(); ++i)
        (mean.*list)[i] += (values[i] - (mean.*list)[i]) / count;
    }
  }
  return within_reach(mean, curve == &Round::roc);
}

// A rate that is counted over all the splits knows how sure it is.
void take_counts(const ClusteredRate& rate, Metric& metric) {
  metric.events = rate.events();
  metric.trials = rate.trials();
  metric.terms = rate.terms();
  metric.estimate.mean = rate.share();
  metric.estimate.trials = rate.independent_trials();
  metric.estimate.interval = wilson_interval(rate.share(), metric.estimate.trials);
}

// Of each two results that have the measure in each category, where -1 is all the samples.
std::vector<Comparison> compare(const std::vector<Result>& results, const std::string& measure,
                                std::span<const Index> categories, TrainingNoise training) {
  std::vector<Comparison> comparisons;
  std::vector<double> p_values;
  for (const Index category : categories) {
    const auto part = [&](Index i) -> const Measured& {
      if (category < 0) return results[i];
      return results[i].by[category];
    };
    for (Index later = 1; later < std::ssize(results); ++later) {
      for (Index earlier = 0; earlier < later; ++earlier) {
        const Metric* first = part(earlier).find(measure);
        const Metric* second = part(later).find(measure);
        if (!first || !second) continue;
        const double lead = merit_of(part(later), measure) - merit_of(part(earlier), measure);
        comparisons.push_back({.better = lead > 0 ? later : earlier,
                               .worse = lead > 0 ? earlier : later,
                               .difference = std::abs(lead),
                               .measure = measure,
                               .category = category});
        p_values.push_back(p_value_between(*first, *second, training));
      }
    }
  }
  p_values = corrected_p_values(p_values);
  for (std::size_t i = 0; i < p_values.size(); ++i) comparisons[i].p_value = p_values[i];
  return comparisons;
}

// Two clusters that are mistaken for each other err together. Where samples take turns in training
// and in test, that can double the variance, and no more. A person's cluster also holds their own
// training photos, so less is left; statistics_test.cc checks both by simulation.
double inflation_of(const Dataset& data, const Evaluation& evaluation, std::size_t splits) {
  if (evaluation.options.task == "verify" || Clusters::of(data).are_people) return 1.5;
  return splits > 1 ? 2 : 1;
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

std::vector<std::string> Evaluation::measures_by_category() const {
  if (options.task != "verify" || !has_true_pairs()) return {headline};
  return {headline, "false_match_rate", "false_non_match_rate"};
}

Design Design::of(const Dataset& data, const Evaluation& evaluation,
                  std::span<const Split> splits) {
  std::unordered_set<std::uint64_t> distinct;
  double test = 0;
  double training = 0;
  for (const Split& split : splits) {
    for (const Index row : split.test) distinct.insert(data.samples[row].fingerprint);
    test += static_cast<double>(split.test.size());
    training += static_cast<double>(split.training.size());
  }
  // The folds of a list of pairs are parts of one fixed test, and not draws of a split.
  const bool is_fixed = evaluation.split == "pairs" || evaluation.split == kAllSamples;
  return {.roster = Roster::of(data),
          .training = is_fixed ? TrainingNoise{.test_share = 0}
                               : TrainingNoise{inflation_of(data, evaluation, splits.size()),
                                               test / (test + training)},
          .distinct_share = static_cast<double>(distinct.size()) / test,
          .pools_splits = evaluation.split == "loo"};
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
    Evidence evidence{design_.training};
    for (const Measure& measure : list) {
      metric.values.push_back(measure.value);
      evidence.trials += measure.trials * design_.distinct_share;
      evidence.terms.add(measure.terms);
    }
    std::optional<double> whole;
    const auto over_all = std::ranges::find(pooled.measures, metric.name, &Measure::name);
    if (over_all != pooled.measures.end() && (is_category || is_over_classes(metric.name))) {
      whole = over_all->value;
      evidence.trials = over_all->trials * design_.distinct_share;
      evidence.terms = over_all->terms;
    }
    metric.estimate = estimate(metric.values, evidence, whole);
    metric.terms = std::move(evidence.terms);
    if (const auto counted = rounds.rates.find(metric.name); counted != rounds.rates.end())
      take_counts(counted->second, metric);
  }
  return result;
}

void ResultBuilder::finish(Result& result) {
  if (design_.pools_splits) close_round();
  static_cast<Measured&>(result) = summarize(whole_, scoring_.measure(whole_.pooled), false);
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

double merit_of(const Measured& result, std::string_view measure) {
  const double mean = result.find(measure)->estimate.mean;
  return measure == "rmse" || measure == "eer" || measure.starts_with("false_") ? -mean : mean;
}

void rank_results(Evaluation& evaluation, TrainingNoise training) {
  const std::vector<Result>& results = evaluation.results;
  const std::string& headline = evaluation.headline;
  if (evaluation.has_true_pairs()) {
    const auto merit = [&](const Result& result) { return merit_of(result, headline); };
    evaluation.best = std::ranges::max_element(results, {}, merit) - results.begin();
    evaluation.comparisons = compare(results, headline, std::array<Index, 1>{-1}, training);
  }
  std::vector<Index> categories(results[0].by.size());
  std::iota(categories.begin(), categories.end(), 0);
  for (const std::string& measure : evaluation.measures_by_category()) {
    std::ranges::copy(compare(results, measure, categories, training),
                      std::back_inserter(evaluation.comparisons_by_category));
  }
}

}  // namespace facespan
