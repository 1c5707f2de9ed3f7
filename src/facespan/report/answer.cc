#include "facespan/report/answer.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "facespan/core/advice.h"
#include "facespan/core/text.h"
#include "facespan/report/measures.h"

namespace facespan {
namespace {

// Nothing for a classifier that is clearly better.
std::string verdict_on_baseline(const Evaluation& evaluation) {
  if (evaluation.options.task != "classify") return "";
  const Estimate& best = evaluation.results[*evaluation.best].find(evaluation.headline)->estimate;
  const double baseline = evaluation.baseline.find(evaluation.headline)->estimate.mean;
  if (best.mean <= baseline) return " It does not beat that baseline.";
  if (best.interval && best.interval->low <= baseline)
    return " It does not beat that baseline by more than luck could.";
  return "";
}

std::string verdict_on_chance(const Evaluation& evaluation) {
  if (!evaluation.permutation) return "";
  const Result& best = evaluation.results[*evaluation.best];
  const std::string& name = evaluation.permutation->measure;
  const double p_value = evaluation.permutation->p_value_of_best;
  const int count = evaluation.options.permutations;
  return fmt::format(
      " Its {} of {} was reached in {} of {} runs with shuffled labels (p = {:.2g}), so it {}.",
      measure_text(name).label,
      name == evaluation.headline ? mean_text(best, name) : confident_text(best, name),
      std::lround(p_value * (count + 1)) - 1, count, p_value,
      p_value < 0.05 ? "has learnt something real" : "does no better than chance");
}

std::string doubt_from_groups(const Evaluation& evaluation) {
  if (evaluation.groups == 0) return "";
  return fmt::format(
      " With {}, the cases that are tested are whole groups, and there {}. For results by subset "
      "that leave the test as it is, use {}.",
      option_text("group"),
      evaluation.groups == 1 ? "is 1" : fmt::format("are {}", evaluation.groups),
      option_text("by"));
}

std::string verdict_on_others(const Evaluation& evaluation) {
  if (evaluation.results.size() == 1) return "";
  std::vector<std::string> beaten;
  std::vector<std::string> rivals;
  for (const Comparison& comparison : evaluation.comparisons) {
    if (comparison.better != evaluation.best) continue;
    (comparison.is_significant() ? beaten : rivals)
        .push_back(fmt::format("'{}'", evaluation.results[comparison.worse].title()));
  }
  const std::size_t others = evaluation.results.size() - 1;
  const auto whom = [&](const std::vector<std::string>& some) {
    if (some.size() == others) return std::string(others == 1 ? "the other" : "each of the others");
    return some.size() <= 2 ? fmt::to_string(fmt::join(some, " and "))
                            : fmt::format("{} of the {} others", some.size(), others);
  };
  std::string text = fmt::format(" That pipeline is '{}', and its lead over ",
                                 evaluation.results[*evaluation.best].title());
  if (!beaten.empty()) text += whom(beaten) + " is more than noise.";
  if (rivals.empty()) return text;
  return fmt::format("{}{}{} could be noise.{}", text, beaten.empty() ? "" : " Its lead over ",
                     whom(rivals), doubt_from_groups(evaluation));
}

std::string warnings_of(const Evaluation& evaluation) {
  const Result& best = evaluation.results[*evaluation.best];
  std::string text;
  if (evaluation.headline == "accuracy" && evaluation.options.task == "classify") {
    const double gap =
        best.find("accuracy")->estimate.mean - best.find("balanced_accuracy")->estimate.mean;
    if (gap > 0.05)
      text +=
          fmt::format(" With every {} counting alike, it reaches {}.",
                      worded("class", evaluation.of_people), mean_text(best, "balanced_accuracy"));
  }
  if (evaluation.copies_in_test == 0) return text;
  text += fmt::format(
      " Among the test {0} {1} of training {0}", worded("samples", evaluation.of_people),
      evaluation.copies_in_test == 1 ? "is 1 copy"
                                     : fmt::format("are {} copies", evaluation.copies_in_test));
  if (!best.find("accuracy_without_copies")) return text + ".";
  return text + fmt::format("; the accuracy is {} with them and {} without.",
                            mean_text(best, "accuracy"),
                            mean_text(best, "accuracy_without_copies"));
}

// "a balanced accuracy of 72.7 % (95 % confidence: ..)"
std::string figure_text(const Measured& result, const std::string& name) {
  return fmt::format("{} {} of {}", name == "balanced_accuracy" ? "a" : "an",
                     measure_text(name).label, confident_text(result, name));
}

// Those that have the metric, from its highest value to its lowest.
std::vector<const CategoryResult*> ranked_by(const Result& result, std::string_view name) {
  std::vector<const CategoryResult*> ranked;
  for (const CategoryResult& part : result.by) {
    if (part.find(name)) ranked.push_back(&part);
  }
  std::ranges::stable_sort(ranked, std::greater(), [&](const CategoryResult* part) {
    return part->find(name)->estimate.mean;
  });
  return ranked;
}

// Nothing if the interval of some category lies clear of the worst one's.
std::string doubt_on_gaps(const Measured& worst, const std::vector<const CategoryResult*>& all,
                          std::string_view name) {
  const std::optional<Interval>& own = worst.find(name)->estimate.interval;
  const auto is_clear = [&](const CategoryResult* part) {
    const std::optional<Interval>& other = part->find(name)->estimate.interval;
    return !own || !other || other->high < own->low || other->low > own->high;
  };
  return std::ranges::any_of(all, is_clear) ? "" : " That gap could be noise.";
}

std::string verdict_on_headline(const Result& result, const std::string& name) {
  const std::vector<const CategoryResult*> ranked = ranked_by(result, name);
  if (ranked.size() < 2) return "";
  const auto [worst, best] = name == "rmse" ? std::pair(ranked.front(), ranked.back())
                                            : std::pair(ranked.back(), ranked.front());
  if (mean_text(*worst, name) == mean_text(*best, name))
    return " It does equally well on every group.";
  return fmt::format(" It does worst on the group '{}', with {}, against {} on '{}'.{}",
                     worst->category, figure_text(*worst, name), mean_text(*best, name),
                     best->category, doubt_on_gaps(*worst, ranked, name));
}

std::string verdict_on_error(const Result& result, std::string_view name,
                             std::string_view opening) {
  const std::vector<const CategoryResult*> ranked = ranked_by(result, name);
  if (ranked.size() < 2) return "";
  const CategoryResult& worst = *ranked.front();
  if (worst.find(name)->events == 0) return fmt::format(" {} occur within no group.", opening);
  return fmt::format(
      " {} are commonest within '{}': {}, against {} within '{}' and {} among all pairs.{}",
      opening, worst.category, confident_text(worst, name), mean_text(*ranked.back(), name),
      ranked.back()->category, mean_text(result, name), doubt_on_gaps(worst, ranked, name));
}

// `claim` is who states the rate, and `deed` what it does so often.
std::string verdict_on_stated(const Result& result, std::string_view name, double rate,
                              std::string_view claim, std::string_view deed) {
  if (!result.find(name)) return "";
  const std::vector<const CategoryResult*> ranked = ranked_by(result, name);
  const bool names_worst = !ranked.empty() && ranked.front()->find(name)->events > 0;
  const Measured& judged = names_worst ? static_cast<const Measured&>(*ranked.front()) : result;
  const Estimate& worst = judged.find(name)->estimate;
  return fmt::format(" {}, at a stated rate of {:g} %, {} {}{}. That is {}.", claim, 100 * rate,
                     deed,
                     names_worst ? fmt::format("{} of the time, and most often within '{}': ",
                                               mean_text(result, name), ranked.front()->category)
                                 : "",
                     names_worst ? confident_text(judged, name)
                                 : fmt::format("{} of the time (95 % confidence: {})",
                                               mean_text(result, name), range_text(result, name)),
                     worst.interval->low > rate ? "above the stated rate by more than noise"
                     : worst.mean > rate        ? "above the stated rate, though it could be noise"
                     : worst.interval->high > rate
                         ? "within the stated rate, though too few were tested to be sure"
                         : "within the stated rate");
}

std::string answer_of_sweep(const Evaluation& evaluation) {
  const std::string& name = evaluation.headline;
  const auto [least, most] = std::ranges::minmax_element(
      evaluation.results, {},
      [&](const Result& result) { return result.find(name)->estimate.mean; });
  return fmt::format(
      "Over {}, the {} at {} runs from {} to {}, against {} for {}. None was chosen. The best of "
      "these figures is no estimate of how well its setting does, as the test {} would have picked "
      "it; without {}, the choice is made on the training {} alone.",
      counted(std::ssize(evaluation.results), "setting"), measure_text(name).label,
      evaluation.description, mean_text(*least, name), mean_text(*most, name),
      mean_text(evaluation.baseline, name), evaluation.baseline.pipeline,
      worded("samples", evaluation.of_people), option_text("sweep"),
      worded("samples", evaluation.of_people));
}

}  // namespace

std::string verdict_on_people(const Evaluation& evaluation, const Result& result) {
  const EvaluationOptions& options = evaluation.options;
  std::string text =
      options.task != "verify"
          ? verdict_on_headline(result, evaluation.headline)
          : verdict_on_error(result, "false_match_rate",
                             "At one threshold for everybody, false matches") +
                verdict_on_error(result, "false_non_match_rate", "False non-matches");
  text += verdict_on_stated(result, "stated_false_match_rate", options.pair_rate(),
                            "The rule of verify", "takes two people for one");
  if (options.checked_gallery)
    text += verdict_on_stated(result, "strangers_named", options.naming_rate(), "The gallery",
                              "names a stranger");
  return text.empty() ? text : text.substr(1);
}

std::string answer_of(const Evaluation& evaluation) {
  if (!evaluation.best) return answer_of_sweep(evaluation);
  const Result& best = evaluation.results[*evaluation.best];
  const std::string& name = evaluation.headline;
  const std::size_t count = evaluation.results.size();
  const std::string people = verdict_on_people(evaluation, best);
  const std::string more = people.empty() ? "" : " " + people;
  if (!evaluation.has_true_pairs()) {
    return fmt::format(
        "No pair is known to show one person, so only false matches are measured, in {}. {}{} pass "
        "at a {}.{}",
        counted(best.find(name)->trials, "pair"),
        count > 1 ? fmt::format("With '{}', ", best.title()) : "", mean_text(best, name),
        threshold_text(best, "match_threshold"), more);
  }
  return fmt::format(
      "The {} has {} at {}, against {} for {}.{}{}{}{}{}",
      evaluation.split == "scores" ? "system"
      : count == 1                 ? "pipeline"
                   : fmt::format("{} of {} pipelines", count == 2 ? "better" : "best", count),
      figure_text(best, name), evaluation.description, mean_text(evaluation.baseline, name),
      evaluation.baseline.pipeline, verdict_on_baseline(evaluation), verdict_on_chance(evaluation),
      warnings_of(evaluation), verdict_on_others(evaluation), more);
}

}  // namespace facespan
