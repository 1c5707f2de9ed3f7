#include "facespan/tasks/bodies/throw_finder.h"

#include "facespan/core/advice.h"
#include "facespan/core/hash.h"
#include "facespan/core/progress.h"
#include "facespan/core/text.h"
#include "facespan/data/clip_files.h"
#include "facespan/data/keypoint_file.h"
#include "facespan/sport/median.h"
#include "facespan/sport/video_speed.h"
#include "facespan/tasks/bodies/timeline.h"

namespace facespan {
namespace {

FoundThrow throw_of_shot(const Footage& footage, const Shot& shot) {
  const BodyTrack& person = footage.people()[shot.track - 1];
  Clip clip = footage.clip(person, span_around(shot.shown.start, shot.speed));
  mark_release(clip, shot);
  Throw motion = find_throws(clip).front();
  motion.measure("release_angle") = shot.release_angle;
  motion.measure("release_height") = shot.release_height;
  motion.measure("arc_height") = shot.arc_height;
  motion.measure("entry_angle") = shot.entry_angle;
  return {.shooter = person,
          .motion = motion,
          .clip = keypoints_around(clip, motion),
          .shot = shot,
          .seen = shot.outcome,
          .result = shot.outcome};
}

std::vector<FoundThrow> throws_by_arm(const Footage& footage, double speed) {
  std::vector<FoundThrow> throws;
  for (const BodyTrack& person : footage.people()) {
    for (const Throw& motion : find_throws(footage, person, speed)) {
      const TimeSpan span = span_around(motion.release.time, motion.speed);
      throws.push_back({.shooter = person,
                        .motion = motion,
                        .clip = keypoints_around(footage.clip(person, span), motion)});
    }
  }
  std::ranges::stable_sort(throws, {},
                           [](const FoundThrow& one) { return one.motion.release.time; });
  return throws;
}

void name_players(std::vector<FoundThrow>& throws) {
  const bool are_several = std::ranges::any_of(throws, [&](const FoundThrow& found) {
    return found.shooter->track != throws[0].shooter->track;
  });
  for (FoundThrow& found : throws)
    found.player = found.shooter->name.value_or(are_several ? found.shooter->title() : "");
}

double trunk_length(const FoundThrow& found) {
  return median_of(found.clip, [](const Moment& moment) {
    return cv::norm(moment.pose.seen.middle(kShoulder) - moment.pose.seen.middle(kHip));
  });
}

std::string speed_text(double speed) {
  if (!speeds_differ(speed, 1)) return "at its true speed";
  return speed > 1 ? fmt::format("{:.1f} times as fast as life", speed)
                   : fmt::format("{:.1f} times as slowly as life", 1 / speed);
}

std::string why_no_throw(const Play& play) {
  if (play.options.hoop) {
    return fmt::format("no throw: no ball was seen to fly from someone's hands to the box of {}",
                       option_text("hoop"));
  }
  return "no throw: no ball was seen to fly from someone's hands";
}

// In the first frame that shows it.
std::optional<Box> first_rim(const Play& play) {
  if (play.options.hoop) return play.options.hoop->box;
  const auto shot =
      std::ranges::find_if(play.shots, [](const Shot& one) { return one.hoop.has_value(); });
  if (const std::optional<Box> box = play.rim_in(0); box || shot == play.shots.end()) return box;
  return shot->hoop->box(play.scene.frames[shot->release].viewpoint);
}

}  // namespace

std::string recording_of(const std::string& content, const std::string& sample) {
  return sha256(content + sample).substr(0, 12);
}

std::vector<FoundThrow> throws_in(const Play& play) {
  std::vector<FoundThrow> throws;
  for (const Shot& shot : play.shots) {
    if (shot.track <= std::ssize(play.footage.people()))
      throws.push_back(throw_of_shot(play.footage, shot));
  }
  name_players(throws);
  return throws;
}

void mark_source(std::span<FoundThrow> throws, const Path& path) {
  if (throws.empty()) return;
  const std::string content = sha256_of_file(path);
  for (FoundThrow& one : throws) {
    one.path = path;
    one.recording = recording_of(content, one.sample);
    one.source = one.sample.empty() ? path.native() : fmt::format("{}, {}", path, one.sample);
    if (one.clip.size() > 1 || one.shot) one.source += " at " + time_text(one.motion.release.time);
  }
}

std::vector<std::string> notes_on(const Play& play) {
  std::vector<std::string> notes;
  if (!play.options.speed && play.speed != 1) {
    notes.push_back(
        fmt::format("By the ball's fall, the video runs {}. The measures allow for that; {} sets "
                    "another speed.",
                    speed_text(play.speed), option_text("speed")));
  } else if (play.options.speed && speeds_differ(play.speed, play.seen_speed) &&
             speeds_differ(play.speed, sure_speed(clear_of(play.players, play.flights)))) {
    notes.push_back(fmt::format(
        "By the ball's fall, the video runs {}, so {} seems wrong, and with it the times and "
        "heights.",
        speed_text(play.seen_speed), option_text("speed", fmt::format("{:g}", play.speed))));
  }
  if (play.possessions.empty() && play.shots.empty() && !play.footage.people().empty()) {
    notes.push_back(
        fmt::format("No ball was seen in anyone's hands. {} finds throws by the arm alone.",
                    task_text("throws") + " " + option_text("no_ball")));
  }
  const auto without_rim = std::ranges::count_if(play.shots, [&](const Shot& shot) {
    return !shot.hoop && shot.track <= std::ssize(play.footage.people());
  });
  if (without_rim > 0) {
    notes.push_back(fmt::format(
        "For {} the ball was not seen to reach a rim, so there is no outcome.{}",
        counted(without_rim, "shot"),
        play.options.hoop
            ? ""
            : fmt::format(" If the rim is in view, give its box with {}.", option_text("hoop"))));
  }
  return notes;
}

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
  Found found = has_keypoint_extension(path) ? Found{in_keypoints(path)} : in_pictures(path);
  mark_source(found.throws, path);
  if (const std::optional<ShotOutcome> sorted_as = outcome_named(path.parent_path().filename())) {
    for (FoundThrow& one : found.throws) one.result = sorted_as;
  }
  return found;
}

std::vector<FoundThrow> ThrowFinder::in_keypoints(const Path& path) const {
  if (!options_.naming.person.empty() || options_.actions) {
    throw PhotoError(path, fmt::format("it holds keypoints, and {} and {} need video",
                                       option_text("person"), option_text("actions")));
  }
  std::vector<FoundThrow> throws;
  for (auto& [name, line, clip, facts] : read_keypoints(path)) {
    for (Moment& moment : clip) moment.speed = options_.shots.speed.value_or(moment.speed);
    for (const Throw& motion : find_throws(clip)) {
      throws.push_back({.sample = name,
                        .motion = motion,
                        .clip = keypoints_around(clip, motion),
                        .result = outcome_named(facts["result"])});
    }
  }
  return throws;
}

ThrowFinder::Found ThrowFinder::in_pictures(const Path& path) {
  if (!follower_)
    follower_.emplace(PlayerExtras{options_.fingers, options_.actions.has_value(), options_.ball});
  Found found{.footage = follower_->follow(path, options_.naming)};
  const Footage& footage = *found.footage;
  if (is_video(path)) found.video = {path, footage.people(), options_.shots.speed.value_or(1)};
  if (found.video && !footage.scene.frames.empty()) {
    const Play play(footage, options_.shots);
    found.throws = throws_in(play);
    found.video = {path,          footage.people(), play.speed, play.seen_speed, first_rim(play),
                   notes_on(play)};
    found.nothing = why_no_throw(play);
  } else {
    found.throws = throws_by_arm(footage, options_.shots.speed.value_or(1));
  }
  keep_to_action(footage, found.throws);
  name_players(found.throws);

  if (footage.people().empty()) found.nothing = options_.naming.nobody();
  constexpr double kLeastTrunkPixels = 40;
  if (found.video && median_of(found.throws, trunk_length) < kLeastTrunkPixels) {
    found.video->notes.emplace_back(
        "The player is small in the picture, so the joints' angles are rough. Film closer or in "
        "more pixels.");
  }
  return found;
}

void ThrowFinder::keep_to_action(const Footage& footage, std::vector<FoundThrow>& throws) const {
  constexpr double kSlack = 0.3;  // Seconds. A timeline's borders are no finer.
  if (!options_.actions) return;
  std::map<int, std::vector<Action>> timelines;
  std::erase_if(throws, [&](const FoundThrow& found) {
    const auto [timeline, is_new] = timelines.try_emplace(found.shooter->track);
    if (is_new) timeline->second = timeline_of(options_.actions->model, footage, *found.shooter);
    return std::ranges::none_of(timeline->second, [&](const Action& action) {
      return fold_case(action.name) == fold_case(options_.action) &&
             found.motion.release.time > action.span.start - kSlack &&
             found.motion.release.time < action.span.end + kSlack;
    });
  });
}

void ThrowFinder::judge(FoundThrow& found) const {
  if (!options_.outcomes || found.clip.empty()) return;
  try {
    found.prediction =
        predict(*options_.outcomes, options_.outcomes->model.describer->describe(found.clip))
            .front();
  } catch (const SampleError& error) {
    note("The model cannot judge the throw of {}: {}.", found.source, error.what());
  }
}

}  // namespace facespan
