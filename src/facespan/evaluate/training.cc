#include "facespan/evaluate/training.h"

#include <set>

#include "facespan/core/progress.h"
#include "facespan/core/text.h"
#include "facespan/data/clip_files.h"
#include "facespan/evaluate/chance_check.h"

namespace facespan {

bool has_small_classes(const Dataset& data, const Rows& rows) {
  const std::vector<Index> counts = data.class_counts(rows);
  const auto is_few = [](Index count) { return count <= TrainingOptions::kMostPhotosOfAPerson; };
  return 2 * std::ranges::count_if(counts, is_few) >= std::ssize(counts);
}

bool names_expressions(const Dataset& data) {
  static const std::set<std::string> kWords{
      "afraid",  "anger",    "angry",     "calm",     "contempt",  "disgust", "disgusted",
      "fear",    "fearful",  "frown",     "frowning", "happiness", "happy",   "joy",
      "neutral", "normal",   "sad",       "sadness",  "scared",    "sleepy",  "smile",
      "smiling", "surprise", "surprised", "wink"};
  const auto is_one = [](const std::string& name) { return kWords.contains(fold_case(name)); };
  // Someone may be called Joy, so one name tells nothing.
  const auto count = std::ranges::count_if(data.classes, is_one);
  return count >= 2 && 2 * count >= std::ssize(data.classes);
}

bool looks_like_people(const Dataset& data, const Rows& rows) {
  return data.has_images() && !data.has_clips() && has_small_classes(data, rows) &&
         !names_expressions(data);
}

TrainingResult train_model(const Workspace& workspace, const PipelineOrAuto& asked,
                           const TrainingOptions& options) {
  const Dataset& data = workspace.data();
  const FitOptions& fit = options.tuning.fit;
  const StrangerOptions strangers{options.false_match_rate, fit.seed};
  strangers.validate();
  const bool classifies = !fit.hidden && (!asked || asked->has_estimator());
  if (options.false_match_rate && (!classifies || options.open_set == false)) {
    throw InputError("a false match rate is for a model that names people; leave it out");
  }
  const Rows all = data.rows_in(Part::kTraining);
  if (const Index others = data.size() - std::ssize(all); others > 0) {
    note("{} has a split of its own; its {} validation and test samples are not trained on.",
         data.source, others);
  }
  const Tuning tuning =
      choose_pipeline(workspace, asked, all, data.rows_in(Part::kValidation), options.tuning);
  TrainedModel trained{.model = fit_model(workspace, tuning.best, all, fit),
                       .has_positive = options.has_positive};

  const Rows rows = workspace.usable(tuning.best, all);
  if (classifies && (trained.model.takes_clips() || std::ranges::all_of(data.classes, is_outcome)))
    trained.model.beats_chance = beats_chance(workspace, asked, rows, options.tuning);
  const bool open_set =
      !fit.hidden &&
      options.open_set.value_or(options.false_match_rate ||
                                (trained.model.takes_images() && looks_like_people(data, rows)));
  if (open_set && classifies) {
    trained.strangers = StrangerCheck::fit(workspace, trained.model, rows, strangers);
  }
  if (open_set && trained.model.takes_images()) {
    trained.encoding = Encoding::fit(workspace, trained.model, rows, fit.seed);
  }
  return {std::move(trained), tuning, std::ssize(rows), workspace.rejections(tuning.best, all)};
}

}  // namespace facespan
