#include "facespan/report/measures.h"

#include <algorithm>
#include <array>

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
    {"false_accept_rate", "false accepts", "The share of false pairs accepted at the threshold."},
    {"false_reject_rate", "false rejects", "The share of true pairs refused at the threshold."},
    {"threshold", "threshold",
     "The one that gave the lowest mean of those two rates on the pairs that chose it.", false},
    {"false_match_rate", "false matches",
     "The share of false pairs that pass the match threshold, less those that could not be "
     "compared."},
    {"false_non_match_rate", "false non-matches",
     "The share of true pairs that do not pass it, likewise."},
    {"match_threshold", "match threshold",
     "The one threshold, for everybody, that gives the stated rate of false matches.", false},
    {"stated_false_match_rate", "verify's false matches",
     "The share of false pairs that facespan's verify takes for one person, when asked for the "
     "stated rate."},
    {"stated_false_non_match_rate", "verify's false non-matches",
     "The share of true pairs that it takes for two people, or finds too poor to tell."},
    {"open_set_rate", "known named at the stated rate",
     "The share of known people named rightly when the stated rate of strangers is given a name."},
    {"known_named", "known named",
     "The share of known people named rightly by the model's or the gallery's own rule."},
    {"strangers_named", "strangers named", "The share of strangers given a name by that rule."},
    {"rmse", "RMSE",
     "The root of the mean squared error of the filled-in pixels, which run from 0 to 1.", false},
    {"mape", "MAPE",
     "The mean error of the filled-in pixels as a share of their true values, black ones aside."},
    {"training_rmse", "training RMSE",
     "RMSE on up to 2,000 of the images that the model learnt from.", false},
    {"training_mape", "training MAPE", "MAPE on those images."},
});

}  // namespace

std::span<const MeasureText> measure_texts() { return kMeasures; }

const MeasureText& measure_text(std::string_view name) {
  return *std::ranges::find(kMeasures, name, &MeasureText::name);
}

std::string format_measure(std::string_view name, double value) {
  if (!measure_text(name).is_percent) return fmt::format("{:#.4g}", value);
  // A rare error keeps two digits.
  const bool is_rare = value > 1e-9 && value < 0.00995;
  // A half is rounded up, as in the report's script, and not to the even digit.
  return fmt::format("{:.{}f} %", std::nextafter(100 * value, HUGE_VAL),
                     is_rare ? 1 - static_cast<int>(std::floor(std::log10(100.5 * value))) : 1);
}

std::string mean_text(const Measured& result, std::string_view name) {
  return format_measure(name, result.find(name)->estimate.mean);
}

std::string range_text(const Measured& result, std::string_view name) {
  const std::optional<Interval> interval = result.find(name)->estimate.interval;
  return interval ? fmt::format("{} to {}", format_measure(name, interval->low),
                                format_measure(name, interval->high))
                  : "";
}

std::string confident_text(const Measured& result, std::string_view name) {
  const std::string range = range_text(result, name);
  return mean_text(result, name) +
         (range.empty() ? "" : fmt::format(" (95 % confidence: {})", range));
}

std::string threshold_text(const Result& result, std::string_view name) {
  std::string kind = result.score.name;
  std::ranges::replace(kind, '_', ' ');
  return fmt::format("{} of at {} {}", kind, result.score.negated ? "most" : "least",
                     mean_text(result, name));
}

}  // namespace facespan
