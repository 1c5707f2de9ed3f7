#include "facespan/sport/player_follower.h"

#include "facespan/core/advice.h"
#include "facespan/core/hash.h"
#include "facespan/core/installation.h"
#include "facespan/core/work_cache.h"
#include "facespan/nets/catalogue.h"
#include "facespan/sport/ball_cues.h"
#include "facespan/sport/ball_handling.h"
#include "facespan/sport/play.h"
#include "facespan/sport/scene_reader.h"

namespace facespan {
namespace {

std::vector<float> all_ball_cues(const Image& picture, const Pose& pose) {
  std::vector<float> cues = ball_cues(picture, pose);
  std::ranges::copy(handling_cues(picture, pose), std::back_inserter(cues));
  return cues;
}

Clip main_clip_in(const Footage& footage) {
  const BodyTrack* person = footage.main_person();
  if (!person) return {};
  Clip clip = footage.clip(*person, {0, INFINITY});
  for (const Shot& shot : Play(footage).shots) {
    // The stages of actions need a body in every moment.
    if (shot.track == person->track && std::ranges::count(clip, shot.release, &Moment::frame) > 0)
      mark_release(clip, shot);
  }
  return clip;
}

BodyExtras body_extras(PlayerExtras wanted) {
  BodyExtras extras{.fingers = wanted.fingers,
                    .motion = wanted.actions,
                    .ball_cues = wanted.actions ? all_ball_cues : nullptr};
  if (!wanted.ball) return extras;
  const CourtDetector detector;
  extras.scene_of_video = [=](const Path& video) { return scene_of(video, detector); };
  extras.scene_of_photo = [=](const Image& photo) { return scene_of(photo, detector); };
  return extras;
}

}  // namespace

PlayerFollower::PlayerFollower(PlayerExtras extras)
    : BodyFollower(body_extras(extras)),
      method_(fmt::format("clip 4 {} {} {} {} {} {} {}", version(), sizeof(Moment), extras.actions,
                          extras.ball ? CourtDetector::manifest().sha256 : "",
                          fingerprint(network_for(Job::kFindBodies)),
                          fingerprint(network_for(Job::kPose)),
                          extras.fingers ? fingerprint(network_for(Job::kHandPose)) : "")) {}

Clip PlayerFollower::main_clip(const Path& video) const {
  clip_seconds(video);
  const std::string key = method_ + sha256_of_file(video);
  if (const std::optional<std::string> bytes = WorkCache::shared().find(key))
    return clip_from_bytes(*bytes);
  const Footage footage = follow(video);
  if (!footage.flaw.empty()) throw PhotoError(video, footage.flaw);
  Clip clip = main_clip_in(footage);
  WorkCache::shared().keep(key, to_bytes(clip));
  return clip;
}

Clip PlayerFollower::main_clip(const Image& photo) const { return main_clip_in(follow(photo)); }

double clip_seconds(const Path& video) {
  const double seconds = is_camera(video) ? INFINITY : VideoReader(video).seconds();
  if (seconds <= kMaxClipSeconds) return seconds;
  throw PhotoError(
      video,
      fmt::format("it is longer than the {} seconds that a clip of one action or throw may be; "
                  "cut it, or find its throws with {}",
                  kMaxClipSeconds, task_text("throws")));
}

}  // namespace facespan
