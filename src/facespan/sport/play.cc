#include "facespan/sport/play.h"

#include "facespan/sport/video_speed.h"

namespace facespan {

Play::Play(const Footage& filmed, const ShotOptions& given)
    : footage(filmed),
      options(given),
      players(players_in(footage)),
      scene(without_lookalikes(footage.scene, players)),
      flights(find_flights(scene)),
      seen_speed(speed_of_falls(clear_of(players, flights))),
      speed(options.speed.value_or(sure_speed(clear_of(players, flights)))),
      paths(find_paths(with_learnt_ball(scene, flights), speed)),
      possessions(find_possessions(players, paths, speed)) {
  shots = find_shots(*this);
}

std::optional<Box> Play::rim_in(Index frame) const {
  if (frame >= std::ssize(scene.frames)) return std::nullopt;
  const Viewpoint& viewpoint = scene.frames[frame].viewpoint;
  std::optional<Hoop> aim;
  Index least = std::ssize(scene.frames);
  for (const Shot& shot : shots) {
    if (shot.hoop && scene.frames[shot.release].viewpoint.view == viewpoint.view &&
        std::abs(shot.release - frame) < least) {
      least = std::abs(shot.release - frame);
      aim = shot.hoop;
    }
  }
  std::optional<Hoop> rim;
  if (options.hoop) {
    const Viewpoint& then =
        scene.frames[scene.frame_from(options.hoop->time.value_or(0))].viewpoint;
    rim = then.view == viewpoint.view ? Hoop::in(options.hoop->box, then) : aim;
  } else {
    const std::vector<Hoop> hoops = hoops_at(scene, frame);
    const auto found = std::ranges::find_if(hoops, [&](const Hoop& hoop) {
      return aim ? cv::norm(hoop.centre - aim->centre) < 3 * aim->radius : hoop.is_sure();
    });
    if (found != hoops.end()) rim = *found;
  }
  const bool is_shown =
      rim && Box({}, cv::Size2f(scene.size)).contains(viewpoint.in_frame(rim->centre));
  return is_shown ? std::optional(rim->box(viewpoint)) : std::nullopt;
}

}  // namespace facespan
