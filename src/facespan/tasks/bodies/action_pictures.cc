#include "facespan/tasks/bodies/action_pictures.h"

#include <set>

#include "facespan/body/pose_drawing.h"
#include "facespan/tasks/bodies/canvas.h"

namespace facespan {
namespace {

// A shot's release, or else the middle.
double telling_time(const PlayerActions& player, const Stretch& stretch) {
  const FoundThrow* found = player.throw_in(stretch);
  return found ? found->motion.release.time : (stretch.span.start + stretch.span.end) / 2;
}

std::string picture_of_player(const Frame& frame, const Footage& footage, const BodyTrack& person) {
  const cv::Size size(180, 240);
  const Pose pose = footage.clip(person, {frame.shown.start, frame.shown.start + 1}).at(0).pose;
  const Box body = pose.box();
  const cv::Point2f room(0, body.height / 6);  // For a ball over the head or at the feet.
  const Canvas canvas(frame.image, {body.tl() - room, body.br() + room / 3}, size);
  return encode_image(canvas.image, ".jpg", 80);
}

std::string deed_at(const PlayerActions& player, double time) {
  const std::vector<Stretch>& timeline = player.activity.timeline;
  const auto stretch =
      std::ranges::upper_bound(timeline, time, {}, [](const Stretch& one) { return one.span.end; });
  return stretch == timeline.end() || time < stretch->span.start ? "" : stretch->text();
}

// By their frames: those of the shots, and of the paths that somebody touches.
std::multimap<Index, Disc> balls_in_play(const Play& play) {
  std::set<const BallPath*> paths;
  for (const Possession& possession : play.possessions) {
    for (const Touch& touch : possession.touches) paths.insert(touch.path);
  }
  for (const Shot& shot : play.shots) paths.insert(&shot.way);
  std::multimap<Index, Disc> balls;
  for (const BallPath* path : paths) {
    for (const BallDetection& ball : *path) balls.emplace(ball.frame, ball.disc);
  }
  return balls;
}

}  // namespace

void take_pictures(const Path& video, const Play& play, std::span<PlayerActions> people) {
  std::multimap<Index, std::pair<PlayerActions*, std::size_t>> wanted;
  for (PlayerActions& player : people) {
    const std::vector<Stretch>& timeline = player.activity.timeline;
    player.pictures.resize(timeline.size());
    for (std::size_t i = 0; i < timeline.size(); ++i) {
      const double time = telling_time(player, timeline[i]);
      wanted.emplace(play.player(player.person.track).at(time, INFINITY)->frame,
                     std::pair(&player, i));
    }
  }
  if (wanted.empty()) return;
  read_frames_until(video, wanted.rbegin()->first, [&](const Frame& frame) {
    const auto [first, last] = wanted.equal_range(frame.number);
    for (const auto& [player, i] : std::ranges::subrange(first, last) | std::views::values)
      player->pictures[i] = picture_of_player(frame, play.footage, player->person);
  });
}

void write_with_actions(const Path& video, const Play& play, std::span<const PlayerActions> people,
                        const Path& copy) {
  const std::multimap<Index, Disc> balls = balls_in_play(play);
  const auto overlay = [&](const Frame& frame) {
    Canvas canvas(frame.image);
    if (const std::optional<Box> rim = play.rim_in(frame.number)) canvas.draw_rim(*rim);
    const auto [first, last] = balls.equal_range(frame.number);
    for (const Disc& ball : std::ranges::subrange(first, last) | std::views::values)
      canvas.draw_ball(ball, play.scene.frames[frame.number].viewpoint);
    return canvas.image;
  };
  const auto caption = [&](const BodyDetection& body) {
    const auto player = std::ranges::find(
        people, body.person->track, [](const PlayerActions& one) { return one.person.track; });
    return fmt::format("{}: {}", body.person->title(), deed_at(*player, body.moment.time()));
  };
  write_with_poses(video, play.footage, copy, false, overlay, caption);
}

}  // namespace facespan
