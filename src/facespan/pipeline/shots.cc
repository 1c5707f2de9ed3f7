#include "facespan/pipeline/shots.h"

#include "facespan/core/progress.h"
#include "facespan/core/text.h"
#include "facespan/data/keypoint_file.h"
#include "facespan/pipeline/timeline.h"

namespace facespan {

void ShotOptions::validate() const {
  if (actions && !tells_actions(actions->model)) {
    throw InputError("--actions needs a model whose pipeline has 'pose' or 'motion', not '{}'",
                     actions->model.pipeline.text());
  }
  if (actions && std::ranges::count(actions->model.classes, fold_case(action), fold_case) == 0) {
    throw InputError("the model of actions has no class '{}'; name one of {} with --action", action,
                     fmt::join(actions->model.classes, ", "));
  }
  if (outcomes && (!outcomes->model.takes_clips() || !outcomes->model.classifies() ||
                   tells_actions(outcomes->model))) {
    throw InputError(
        "--model needs a model whose pipeline starts with 'throw' and ends in an estimator, not "
        "'{}'",
        outcomes->model.pipeline.text());
  }
}

ShotFinder::ShotFinder(ShotOptions options) : options_(std::move(options)) { options_.validate(); }

ShotFinder::Found ShotFinder::find(const Path& path) {
  Found found;
  if (has_keypoint_extension(path)) {
    if (!options_.naming.person.empty() || options_.actions) {
      throw PhotoError(path, "it holds keypoints, and --person and --actions need video");
    }
    for (const Recording& recording : read_keypoints(path)) {
      for (const Throw& motion : find_throws(recording.clip)) {
        found.shots.push_back(judged({path, recording.name, std::nullopt, motion,
                                      keypoints_around(recording.clip, motion)}));
      }
    }
    return found;
  }

  if (!follower_)
    follower_.emplace(
        BodyExtras{.fingers = options_.fingers, .actions = options_.actions.has_value()});
  const Footage footage = follower_->follow(path, options_.naming);
  for (const BodyTrack& person : footage.people()) {
    std::ranges::move(shots_of(path, footage, person), std::back_inserter(found.shots));
  }
  std::ranges::stable_sort(found.shots, {},
                           [](const Shot& shot) { return shot.motion.release.time; });
  found.has_people = !footage.people().empty();
  found.flaw = footage.flaw;
  return found;
}

std::vector<Shot> ShotFinder::shots_of(const Path& path, const Footage& footage,
                                       const BodyTrack& person) const {
  constexpr double kSlack = 0.3;  // Seconds. A timeline's borders are no finer.
  std::vector<Throw> throws = find_throws(footage, person);
  if (options_.actions && !throws.empty()) {
    const std::vector<Action> timeline = timeline_of(options_.actions->model, footage, person);
    std::erase_if(throws, [&](const Throw& motion) {
      return std::ranges::none_of(timeline, [&](const Action& action) {
        return fold_case(action.name) == fold_case(options_.action) &&
               motion.release.time > action.span.start - kSlack &&
               motion.release.time < action.span.end + kSlack;
      });
    });
  }
  std::vector<Shot> shots;
  shots.reserve(throws.size());
  for (const Throw& motion : throws) {
    shots.push_back(judged({path, "", person, motion,
                            keypoints_around(footage.clip(person, span_around(motion)), motion)}));
  }
  return shots;
}

Shot ShotFinder::judged(Shot shot) const {
  if (!options_.outcomes) return shot;
  try {
    shot.prediction =
        predict(*options_.outcomes, options_.outcomes->model.describer->describe(shot.clip))
            .front();
  } catch (const SampleError& error) {
    note("The model cannot judge the throw at {} of {}: {}.", time_text(shot.motion.release.time),
         shot.path, error.what());
  }
  return shot;
}

}  // namespace facespan
