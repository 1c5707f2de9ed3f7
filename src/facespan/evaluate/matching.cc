#include "facespan/evaluate/matching.h"

#include <numeric>
#include <set>

namespace facespan {
namespace {

void for_each_pair(Findings& findings, const std::function<void(ScoredPair&)>& visit) {
  std::ranges::for_each(findings.pairs, visit);
  std::ranges::for_each(findings.category_pairs, visit);
}

struct ErrorRates {
  ClusteredRate false_accepts;
  ClusteredRate false_rejects;
};

ErrorRates errors_of(std::span<const ScoredPair> pairs, std::optional<bool> ScoredPair::* verdict) {
  ErrorRates errors;
  for (const ScoredPair& pair : pairs) {
    if (!(pair.*verdict)) continue;
    (pair.genuine ? errors.false_rejects : errors.false_accepts)
        .add(pair.first.person, pair.second.person, *(pair.*verdict) != pair.genuine);
  }
  return errors;
}

void measure_decisions(std::span<const ScoredPair> pairs, Round& round) {
  auto [accepts, rejects] = errors_of(pairs, &ScoredPair::decision);
  if (accepts.trials() > 0 && rejects.trials() > 0) {
    const auto all = static_cast<double>(accepts.trials() + rejects.trials());
    const double trials = 2 * std::min(accepts.independent_trials(), rejects.independent_trials());
    Measure plain{"accuracy", 1 - (accepts.events() + rejects.events()) / all, trials};
    Measure balanced{"balanced_accuracy", 1 - (accepts.share() + rejects.share()) / 2, trials};
    for (const ScoredPair& pair : pairs) {
      if (!pair.decision) continue;
      const double right = *pair.decision == pair.genuine ? 1 : 0;
      const double weight = 0.5 / (pair.genuine ? rejects : accepts).trials();
      plain.terms.add(pair.first.person, pair.second.person, right / all, 1 / all);
      balanced.terms.add(pair.first.person, pair.second.person, right * weight, weight);
    }
    round.measures.insert(round.measures.end(), {std::move(plain), std::move(balanced)});
  }
  round.add_rate("false_accept_rate", std::move(accepts));
  round.add_rate("false_reject_rate", std::move(rejects));
}

void measure_curve(const Findings& findings, const Roc& roc, double false_accept_rate,
                   Round& round) {
  const double equal_errors = roc.equal_error_threshold();
  ClusteredRate rejects;
  for (const ScoredPair& pair : findings.pairs) {
    if (pair.genuine) rejects.add(pair.first.person, pair.second.person, pair.score < equal_errors);
  }
  const auto impostors = static_cast<double>(std::ssize(findings.pairs) - rejects.trials());
  // With no error there is nothing to show how alike a person's pairs are, so each counts once.
  const double genuine = rejects.events() == 0 ? rejects.independent_trials() : rejects.trials();
  round.add_roc(roc, findings.pairs, std::min(genuine, impostors), false_accept_rate);
}

}  // namespace

void judge_at(Findings& findings, std::optional<double> decision, std::optional<double> match) {
  for_each_pair(findings, [&](ScoredPair& pair) {
    if (decision) pair.decision = pair.score >= *decision;
    // As in ISO/IEC 19795, the rates of matches leave out the pairs that could not be compared.
    if (match && std::isfinite(pair.score)) pair.match = pair.score >= *match;
  });
  if (decision)
    findings.measures.push_back({"threshold", in_users_terms(*decision, findings.score)});
  if (match)
    findings.measures.push_back({"match_threshold", in_users_terms(*match, findings.score)});
}

void judge_by_folds(Findings& findings, const EvaluationOptions& options) {
  if (findings.pairs.empty()) return;
  if (options.threshold) {
    const double given = in_users_terms(*options.threshold, findings.score);
    judge_at(findings, given, given);
    return;
  }
  const std::vector<ScoredPair>& judges =
      findings.threshold_pairs.empty() ? findings.pairs : findings.threshold_pairs;
  judge_at(findings, std::nullopt, threshold_at_rate(judges, options.pair_rate()));

  std::set<int> folds;
  for (const ScoredPair& pair : findings.pairs) folds.insert(pair.fold);
  folds.erase(-1);
  for (const int fold : folds) {
    const std::optional<double> threshold = threshold_from_other_folds(judges, fold);
    if (!threshold || !std::isfinite(*threshold)) continue;
    findings.measures.push_back({"threshold", in_users_terms(*threshold, findings.score)});
    for_each_pair(findings, [&](ScoredPair& pair) {
      if (pair.fold == fold) pair.decision = pair.score >= *threshold;
    });
  }
}

std::vector<Measure> chance_at_matching(double false_accept_rate, const std::string& headline) {
  if (headline == "false_match_rate") return {{headline, false_accept_rate}};
  std::vector<Measure> measures{{"balanced_accuracy", 0.5}, {"auc", 0.5}, {"eer", 0.5}};
  if (headline == "accuracy") measures.push_back({headline, 0.5});  // Half of a list's pairs match.
  return measures;
}

Round measure_matches(const Findings& findings, double false_accept_rate, bool is_only_test) {
  Round round;
  if (const std::optional<Roc> roc = Roc::of(findings.pairs)) {
    measure_curve(findings, *roc, false_accept_rate, round);
    if (is_only_test) round.roc = roc->points();
  }
  measure_decisions(findings.pairs, round);
  for (const auto& [prefix, verdict] :
       {std::pair<std::string, std::optional<bool> ScoredPair::*>("", &ScoredPair::match),
        {"stated_", &ScoredPair::stated}}) {
    ErrorRates errors = errors_of(findings.pairs, verdict);
    round.add_rate(prefix + "false_match_rate", std::move(errors.false_accepts));
    round.add_rate(prefix + "false_non_match_rate", std::move(errors.false_rejects));
  }
  round.add_naming(findings.open_set);
  if (!findings.predictions.empty()) {
    round.measures.push_back(
        share_of("identification_accuracy", findings.predictions, &RowPrediction::truth));
  }
  return round;
}

}  // namespace facespan
