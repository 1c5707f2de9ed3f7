#include "facespan/tasks/bodies/throw_finder.h"

#include "facespan/core/advice.h"
#include "facespan/core/hash.h"
#include "facespan/core/progress.h"
#include "facespan/core/text.h"
#include "facespan/data/clip_files.h"
#include "facespan/data/keypoint_file.h"
#include "facespan/sport/median.h"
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

// Whether a ball that left the hand then would have been followed: the camera is still, the video
// goes on, and the picture has room above the hand.
bool would_show_ball(const Scene& scene, const FoundThrow& found) {
  constexpr double kFlightSeconds = 0.3;
  const Throw& motion = found.motion;
  const Skeleton& body =
      std::ranges::find(found.clip, motion.release.frame, &Moment::frame)->pose.seen;
  const Point wrist = body.at(motion.hand, kWrist);
  const double arm = cv::norm(wrist - body.at(motion.hand, kShoulder));
  const double end = motion.release.time + kFlightSeconds / motion.speed;
  return scene.frames[motion.release.frame].is_still && scene.frames.back().time >= end &&
         wrist.y > 1.5 * arm;
}

// Those that have no shot, and of which none could have been seen.
std::vector<FoundThrow> throws_by_arm(const Footage& footage, const Shots& shots) {
  std::vector<FoundThrow> throws;
  for (const BodyTrack& person : footage.people()) {
    for (const Throw& motion : find_throws(footage, person, shots.speed)) {
      const TimeSpan span = span_around(motion.release.time, motion.speed);
      FoundThrow found{.shooter = person,
                       .motion = motion,
                       .clip = keypoints_around(footage.clip(person, span), motion)};
      const auto is_same = [&](const Shot& shot) {
        return shot.track == person.track && shot.release_time > span.start &&
               shot.release_time < span.end;
      };
      if (std::ranges::none_of(shots.shots, is_same) &&
          (footage.scene.frames.empty() || !would_show_ball(footage.scene, found))) {
        throws.push_back(std::move(found));
      }
    }
  }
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
  if (!Shots::differ(speed, 1)) return "at its true speed";
  return speed > 1 ? fmt::format("{:.1f} times as fast as life", speed)
                   : fmt::format("{:.1f} times as slowly as life", 1 / speed);
}

std::vector<std::string> notes_on(const ThrowFinder::Found& found, const ThrowSearch& search) {
  const PracticeVideo& video = *found.video;
  std::vector<std::string> notes;
  if (!search.shots.speed && video.speed != 1) {
    notes.push_back(
        fmt::format("By the ball's fall, the video runs {}. The measures allow for that; {} sets "
                    "another speed.",
                    speed_text(video.speed), option_text("speed")));
  } else if (Shots::differ(video.speed, video.seen_speed)) {
    notes.push_back(fmt::format(
        "By the ball's fall, the video runs {}, so {} seems wrong, and with it the times and "
        "heights.",
        speed_text(video.seen_speed), option_text("speed", fmt::format("{:g}", video.speed))));
  }
  constexpr double kLeastTrunkPixels = 40;
  if (median_of(found.throws, trunk_length) < kLeastTrunkPixels)
    notes.emplace_back(
        "The player is small in the picture, so the joints' angles are rough. Film closer or in "
        "more pixels.");
  if (!search.ball) return notes;

  const std::vector<SceneFrame>& frames = found.footage->scene.frames;
  const auto by_arm =
      std::ranges::count_if(found.throws, [](const FoundThrow& one) { return !one.shot; });
  if (by_arm > 0) {
    notes.push_back(
        fmt::format("For {} the ball could not be followed, so the arm alone tells the release. "
                    "Film from a still camera, with the whole flight in view.",
                    counted(by_arm, "throw")));
  } else if (const double moving =
                 1.0 * std::ranges::count(frames, false, &SceneFrame::is_still) / frames.size();
             moving > 0.1 && !found.throws.empty()) {
    notes.push_back(
        fmt::format("The camera moves in {:.0f} % of the video, and no throw was looked for there.",
                    100 * moving));
  }
  if (!video.hoop && by_arm < std::ssize(found.throws)) {
    notes.push_back(
        fmt::format("No ball was seen to meet a rim, so there are no outcomes. If the rim is in "
                    "view, give its box with {}.",
                    option_text("hoop")));
  }
  return notes;
}

}  // namespace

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
  if (found.throws.empty()) return found;
  const std::string content = sha256_of_file(path);
  const std::optional<ShotOutcome> sorted_as = outcome_named(path.parent_path().filename());
  for (FoundThrow& one : found.throws) {
    one.path = path;
    one.recording = sha256(content + one.sample).substr(0, 12);
    one.source = one.sample.empty() ? path.native() : fmt::format("{}, {}", path, one.sample);
    if (one.clip.size() > 1 || one.shot) one.source += " at " + time_text(one.motion.release.time);
    if (sorted_as) one.result = sorted_as;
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
  const Shots shots = find_shots(footage, options_.shots);
  for (const Shot& shot : shots.shots) found.throws.push_back(throw_of_shot(footage, shot));
  const auto at_hoop =
      std::ranges::find_if(shots.shots, [](const Shot& shot) { return shot.hoop.has_value(); });
  if (at_hoop == shots.shots.end())
    std::ranges::move(throws_by_arm(footage, shots), std::back_inserter(found.throws));
  keep_to_action(footage, found.throws);
  std::ranges::stable_sort(found.throws, {},
                           [](const FoundThrow& one) { return one.motion.release.time; });
  name_players(found.throws);

  if (footage.people().empty()) found.nothing = options_.naming.nobody();
  if (!is_video(path)) return found;
  found.video = {path, footage.people(), shots.speed, shots.seen_speed, options_.shots.hoop};
  if (!found.video->hoop && at_hoop != shots.shots.end()) found.video->hoop = at_hoop->hoop->box();
  found.video->notes = notes_on(found, options_);
  if (options_.ball && !footage.people().empty() && shots.shots.empty()) {
    found.nothing =
        options_.shots.hoop
            ? fmt::format("no throw: no ball was seen to fly from someone's hands to the box of {}",
                          option_text("hoop"))
            : "no throw: no ball was seen to fly from someone's hands";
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
