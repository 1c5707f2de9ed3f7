#include "facespan/tasks/bodies/throw_finder.h"

#include "facespan/core/advice.h"
#include "facespan/core/progress.h"
#include "facespan/core/text.h"
#include "facespan/data/keypoint_file.h"
#include "facespan/tasks/bodies/timeline.h"

namespace facespan {

void ThrowSearch::validate() const {
  if (actions && !tells_actions(actions->model)) {
    throw InputError("{} needs a model whose pipeline has 'pose' or 'motion', not '{}'",
                     option_text("actions"), actions->model.pipeline.text());
  }
  if (actions && std::ranges::count(actions->model.classes, fold_case(action), fold_case) == 0) {
    throw InputError("the model of actions has no class '{}'; name one of {} with {}", action,
                     fmt::join(actions->model.classes, ", "), option_text("action"));
  }
  if (outcomes && (!outcomes->model.takes_clips() || !outcomes->model.classifies() ||
                   tells_actions(outcomes->model))) {
    throw InputError(
        "{} needs a model whose pipeline starts with 'throw' and ends in an estimator, not "
        "'{}'",
        option_text("model"), outcomes->model.pipeline.text());
  }
}

ThrowFinder::ThrowFinder(ThrowSearch options) : options_(std::move(options)) {
  options_.validate();
}

ThrowFinder::Found ThrowFinder::find(const Path& path) {
  Found found;
  if (has_keypoint_extension(path)) {
    if (!options_.naming.person.empty() || options_.actions) {
      throw PhotoError(path, fmt::format("it holds keypoints, and {} and {} need video",
                                         option_text("person"), option_text("actions")));
    }
    for (const Recording& recording : read_keypoints(path)) {
      for (const Throw& motion : find_throws(recording.clip)) {
        found.throws.push_back(judged({path, recording.name, std::nullopt, motion,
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
    std::ranges::move(throws_of(path, footage, person), std::back_inserter(found.throws));
  }
  std::ranges::stable_sort(found.throws, {},
                           [](const FoundThrow& one) { return one.motion.release.time; });
  found.has_people = !footage.people().empty();
  found.flaw = footage.flaw;
  return found;
}

std::vector<FoundThrow> ThrowFinder::throws_of(const Path& path, const Footage& footage,
                                               const BodyTrack& person) const {
  constexpr double kSlack = 0.3;  // Seconds. A timeline's borders are no finer.
  std::vector<Throw> motions = find_throws(footage, person);
  if (options_.actions && !motions.empty()) {
    const std::vector<Action> timeline = timeline_of(options_.actions->model, footage, person);
    std::erase_if(motions, [&](const Throw& motion) {
      return std::ranges::none_of(timeline, [&](const Action& action) {
        return fold_case(action.name) == fold_case(options_.action) &&
               motion.release.time > action.span.start - kSlack &&
               motion.release.time < action.span.end + kSlack;
      });
    });
  }
  std::vector<FoundThrow> throws;
  throws.reserve(motions.size());
  for (const Throw& motion : motions) {
    throws.push_back(judged({path, "", person, motion,
                             keypoints_around(footage.clip(person, span_around(motion)), motion)}));
  }
  return throws;
}

FoundThrow ThrowFinder::judged(FoundThrow found) const {
  if (!options_.outcomes) return found;
  try {
    found.prediction =
        predict(*options_.outcomes, options_.outcomes->model.describer->describe(found.clip))
            .front();
  } catch (const SampleError& error) {
    note("The model cannot judge the throw at {} of {}: {}.", time_text(found.motion.release.time),
         found.path, error.what());
  }
  return found;
}

}  // namespace facespan
