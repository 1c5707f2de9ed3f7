#include "facespan/report/measures.h"

#include <algorithm>
#include <array>

#include "facespan/core/text.h"

namespace facespan {
namespace {

constexpr auto kMeasures = std::to_array<MeasureText>({
    {"accuracy", "accuracy", "The share of test samples, or of pairs, that were answered rightly."},
    {"balanced_accuracy", "balanced accuracy",
     "Accuracy with every class counting alike, however rare."},
    {"accuracy_without_copies", "without copies",
     "Accuracy on the test samples that are no copy of a training sample."},
    {"training_accuracy", "training accuracy",
     "Accuracy on up to 2,000 of the samples that the model learnt from."},
    {"macro_f1", "F1", "The mean over the classes of the harmonic mean of precision and recall."},
    {"rank_5", "rank 5",
     "The share of test samples whose true class was among the first five answers."},
    {"identification_accuracy", "identified",
     "The share of test samples whose best match was their own person."},
    {"auc", "AUC",
     "The area under the ROC curve: the chance that a true match outscores a false one.", false},
    {"eer", "equal error rate", "The rate of errors where false accepts equal false rejects."},
    {"true_accept_rate", "true accepts",
     "The share of true matches accepted at the stated rate of false accepts."},
    {"false_accept_rate", "false accepts",
     "The share of false matches accepted, at a threshold chosen on other samples."},
    {"false_reject_rate", "false rejects", "The share of true matches refused at that threshold."},
    {"threshold", "threshold",
     "That threshold: the greatest distance, or else the least score, that is accepted.", false},
    {"open_set_rate", "named among strangers",
     "The share of known people named rightly when the stated rate of strangers is given a name."},
    {"known_named", "known named",
     "The share of known people named rightly at the model's own threshold."},
    {"strangers_named", "strangers named",
     "The share of strangers given a name at the model's own threshold."},
    {"rmse", "RMSE",
     "The root of the mean squared error of the filled-in pixels, which run from 0 to 1.", false},
    {"mape", "MAPE",
     "The mean error of the filled-in pixels as a share of their true values, black ones aside."},
    {"training_rmse", "training RMSE",
     "RMSE on up to 2,000 of the images that the model learnt from.", false},
    {"training_mape", "training MAPE", "MAPE on those images."},
});

std::string mean_text(const Result& result, std::string_view name) {
  return format_measure(name, result.find(name)->estimate.mean);
}

// " (95 % confidence: 0.41 to 0.62)"
std::string confidence_text(const Result& result, std::string_view name) {
  const std::optional<Interval> interval = result.find(name)->estimate.interval;
  if (!interval) return "";
  return fmt::format(" (95 % confidence: {} to {})", format_measure(name, interval->low),
                     format_measure(name, interval->high));
}

// Nothing for a classifier that is clearly better.
std::string verdict_on_baseline(const Evaluation& evaluation) {
  if (evaluation.options.task != "classify") return "";
  const Estimate& best = evaluation.results[evaluation.best].find(evaluation.headline)->estimate;
  const double baseline = evaluation.baseline.find(evaluation.headline)->estimate.mean;
  if (best.mean <= baseline) return " It does not beat that baseline.";
  if (best.interval && best.interval->low <= baseline)
    return " It does not beat that baseline by more than luck could.";
  return "";
}

std::string verdict_on_chance(const Evaluation& evaluation) {
  if (!evaluation.permutation) return "";
  const Result& best = evaluation.results[evaluation.best];
  const std::string& name = evaluation.permutation->measure;
  const double p_value = evaluation.permutation->p_value_of_best;
  const int count = evaluation.options.permutations;
  return fmt::format(
      " Its {} of {}{} was reached in {} of {} runs with shuffled labels (p = {:.2g}), so it {}.",
      measure_text(name).label, mean_text(best, name),
      name == evaluation.headline ? "" : confidence_text(best, name),
      std::lround(p_value * (count + 1)) - 1, count, p_value,
      p_value < 0.05 ? "has learnt something real" : "does no better than chance");
}

std::string verdict_on_others(const Evaluation& evaluation) {
  if (evaluation.results.size() == 1) return "";
  const Index rivals =
      std::ranges::count_if(evaluation.comparisons, [&](const Comparison& comparison) {
        return comparison.better == evaluation.best && !comparison.is_significant();
      });
  const Index others = std::ssize(evaluation.results) - 1;
  const std::string whom = others == 1 ? "the other"
                           : rivals % others == 0
                               ? "each of the others"
                               : fmt::format("{} of the {} others", rivals, others);
  return fmt::format(" That pipeline is '{}', and its lead over {} {} noise.",
                     evaluation.results[evaluation.best].title(), whom,
                     rivals == 0 ? "is more than" : "could be");
}

std::string warnings_of(const Evaluation& evaluation) {
  const Result& best = evaluation.results[evaluation.best];
  std::string text;
  if (evaluation.headline == "accuracy" && evaluation.options.task == "classify") {
    const double gap =
        best.find("accuracy")->estimate.mean - best.find("balanced_accuracy")->estimate.mean;
    if (gap > 0.05)
      text += fmt::format(" With every class counting alike, it reaches {}.",
                          mean_text(best, "balanced_accuracy"));
  }
  if (evaluation.copies_in_test == 0) return text;
  text += fmt::format(" Among the test samples {} of training samples",
                      evaluation.copies_in_test == 1
                          ? "is 1 copy"
                          : fmt::format("are {} copies", evaluation.copies_in_test));
  if (!best.find("accuracy_without_copies")) return text + ".";
  return text + fmt::format("; the accuracy is {} with them and {} without.",
                            mean_text(best, "accuracy"),
                            mean_text(best, "accuracy_without_copies"));
}

}  // namespace

std::span<const MeasureText> measure_texts() { return kMeasures; }

const MeasureText& measure_text(std::string_view name) {
  return *std::ranges::find(kMeasures, name, &MeasureText::name);
}

std::string format_measure(std::string_view name, double value) {
  return measure_text(name).is_percent ? fmt::format("{:.1f} %", 100 * value)
                                       : fmt::format("{:#.4g}", value);
}

std::string answer_of(const Evaluation& evaluation) {
  const Result& best = evaluation.results[evaluation.best];
  const std::string& name = evaluation.headline;
  const std::size_t count = evaluation.results.size();
  return fmt::format(
      "The {} has {} {} of {}{} at {}, against {} for {}.{}{}{}{}",
      count == 1 ? "pipeline"
                 : fmt::format("{} of {} pipelines", count == 2 ? "better" : "best", count),
      name == "balanced_accuracy" ? "a" : "an", measure_text(name).label, mean_text(best, name),
      confidence_text(best, name), evaluation.description, mean_text(evaluation.baseline, name),
      evaluation.baseline.pipeline, verdict_on_baseline(evaluation), verdict_on_chance(evaluation),
      warnings_of(evaluation), verdict_on_others(evaluation));
}

}  // namespace facespan
