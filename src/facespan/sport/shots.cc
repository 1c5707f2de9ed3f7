#include "facespan/sport/shots.h"

#include <numbers>

#include "facespan/core/advice.h"
#include "facespan/core/error.h"
#include "facespan/sport/median.h"
#include "facespan/sport/passage.h"
#include "facespan/sport/release.h"
#include "facespan/sport/video_speed.h"

namespace facespan {
namespace {

// In the ball's radii.
constexpr double kWidestMiss = 10;
constexpr double kLowestTop = 3;  // Under the rim.
constexpr double kAtRim = 5;

// In seconds of life.
constexpr double kLongestFlight = 2;
constexpr double kAtTheRim = 2.5;  // For which a ball may bounce there.

double level_speed(const cv::Point3d& velocity) { return std::hypot(velocity.x, velocity.z); }

// How close the flight came to the rim from then on, or was going to, in the ball's radii.
double closest_approach(const Flight& flight, const Hoop& hoop, double from) {
  const double step = std::sqrt(2 / flight.gravity()) / 8;  // A fiftieth of a second in life.
  const int steps = static_cast<int>((flight.last().time - from) / step) + 48;
  const auto distance = [&](const Disc& ball) { return cv::norm(ball.centre - hoop.centre); };
  Disc nearest = flight.at(from);
  for (int i = 0; i <= steps; ++i)
    nearest = std::ranges::min(nearest, flight.at(from + i * step), {}, distance);
  return distance(nearest) / (hoop.radius / kRimRadius);
}

// When the ball comes down to the rim's height; NaN if it is never above it.
double entry_time(const Flight& flight, const Hoop& hoop) {
  const double step = std::sqrt(2 / flight.gravity()) / 50;
  bool was_above = false;
  for (int i = 0; i < 1000; ++i) {
    const double time = flight.first().time + i * step;
    const bool is_above = flight.at(time).centre.y < hoop.centre.y;
    if (was_above && !is_above) return time;
    was_above = is_above;
  }
  return NAN;
}

// Whether they could be as far from the camera.
bool are_level(const Hoop& hoop, const Disc& ball) {
  return std::abs(std::log(hoop.radius / kRimRadius / ball.radius)) < 0.55;
}

// Turns the releases of a play into its shots.
class ShotFinder {
 public:
  ShotFinder(const Play& play, const std::optional<GivenHoop>& given, Index first_release)
      : play_(play), scene_(play.scene) {
    if (!given) return;
    // A camera is often put in its place after the recording began.
    Index frame = scene_.frame_from(given->time.value_or(0));
    while (!given->time && view_at(frame) != view_at(first_release)) ++frame;
    given_ = Hoop::in(given->box, scene_.frames[frame].viewpoint);
    given_view_ = view_at(frame);
  }

  // None for a pass or a trick.
  std::optional<Shot> shot_of(const Release& release) const {
    const Index next = std::min(release.frame + 1, std::ssize(scene_.frames) - 1);
    Shot shot{.track = release.shooter->person->track,
              .release = release.frame,
              .shown = {scene_.frames[release.frame].time, scene_.frames[next].time},
              .release_time = release.time,
              .way = release.way};
    if (release.flight) shot.flight = *release.flight;
    const bool is_whole = shot.flight && shows_gravity(*shot.flight) &&
                          shot.flight->velocity(shot.flight->last().time, scene_.size).y < 0;
    if (is_whole) {
      shot.hoop = aim_of(*shot.flight, release.time);
    } else {
      find_arrival(shot);
    }
    if (!shot.hoop &&
        (release.is_guess || is_caught(release) || (is_whole && !could_be_at_unseen_hoop(shot))))
      return std::nullopt;
    if (shot.hoop) {
      std::ranges::copy(path_after(scene_, shot.way, kAtTheRim, play_.speed),
                        std::back_inserter(shot.way));
      end_below_rim(shot);
    }
    return shot;
  }

 private:
  int view_at(Index frame) const { return scene_.frames[frame].viewpoint.view; }

  // Those that this ball could be near.
  std::vector<Hoop> hoops_for(const BallDetection& ball) const {
    if (given_ && view_at(ball.frame) == given_view_) return {*given_};
    std::vector<Hoop> hoops = hoops_at(scene_, ball.frame);
    std::erase_if(hoops, [&](const Hoop& hoop) { return !are_level(hoop, ball.disc); });
    return hoops;
  }

  // A doubtful rim counts if the ball goes right to it.
  std::optional<Hoop> aim_of(const Flight& flight, double release) const {
    const double at_top = release + flight.velocity(release, scene_.size).y / flight.gravity();
    const Disc top = flight.at(at_top);
    const Disc end = flight.at(flight.last().time);
    for (const Hoop& hoop : hoops_for({flight.last().frame, 0, end})) {
      const bool is_near = hoop.is_sure()
                               ? closest_approach(flight, hoop, at_top) < kWidestMiss
                               : cv::norm(end.centre - hoop.centre) < kAtRim * end.radius;
      if (is_near && top.centre.y < hoop.centre.y + kLowestTop * top.radius) return hoop;
    }
    return std::nullopt;
  }

  // The rim that the ball is coming down to, if any.
  std::optional<Hoop> hoop_under(const BallDetection& before, const BallDetection& ball) const {
    const Disc& disc = ball.disc;
    if (disc.confidence < 0.35 || disc.centre.y < before.disc.centre.y + 0.2 * disc.radius)
      return std::nullopt;
    for (const Hoop& hoop : hoops_for(ball)) {
      const cv::Point2f off = (disc.centre - hoop.centre) / disc.radius;
      if (hoop.is_sure() && off.y < 0 && cv::norm(off) < kAtRim) return hoop;
    }
    return std::nullopt;
  }

  // For a ball that was lost on its way: the first to come down to a rim before anyone else has it.
  void find_arrival(Shot& shot) const {
    TimeSpan span = play_.around(shot.release_time, -0.15, kLongestFlight);
    for (const Possession& possession : play_.possessions) {
      if (const double taken = possession.span().start;
          taken > play_.around(shot.release_time, 0, 0.5).end)
        span.end = std::min(span.end, taken);
    }
    if (!shot.way.empty()) span.start = std::max(span.start, shot.way.back().time);
    for (const BallPath& path : play_.paths) {
      const auto first = std::ranges::upper_bound(path, span.start, {}, &BallDetection::time);
      for (auto ball = first; ball != path.end() && ball->time < span.end; ++ball) {
        if (ball == path.begin() || view_at(ball->frame) != view_at(shot.release)) continue;
        shot.hoop = hoop_under(*(ball - 1), *ball);
        if (!shot.hoop) continue;
        shot.way.insert(shot.way.end(), first, ball + 1);
        return;
      }
    }
  }

  // Straight from the air, by the thrower or another.
  bool is_caught(const Release& release) const {
    const double lost = release.way.empty() ? release.time : release.way.back().time;
    const double until =
        std::max(play_.around(release.time, 0, 0.9).end, play_.around(lost, 0, 0.15).end);
    if (touches_of(*release.shooter, play_.possessions, play_.around(release.time, -0.35, 0.9))
            .size() > 2)
      return true;
    return std::ranges::any_of(play_.possessions, [&](const Possession& next) {
      const Touch& touch = next.touches.front();
      const bool is_that_ball =
          next.player == release.shooter ||
          std::ranges::any_of(release.way, [&](const BallDetection& ball) {
            const auto same =
                std::ranges::lower_bound(*touch.path, ball.frame, {}, &BallDetection::frame);
            return same != touch.path->end() && same->disc.centre == ball.disc.centre;
          });
      return is_that_ball && touch.time() > play_.around(release.time, 0, 0.35).end &&
             touch.time() < until;
    });
  }

  // With no hoop in sight, it is enough that the ball goes up and away.
  bool could_be_at_unseen_hoop(const Shot& shot) const {
    const Flight& flight = *shot.flight;
    const std::vector<Hoop> hoops = hoops_for(flight.last());
    const cv::Point3d velocity = flight.velocity(shot.release_time, scene_.size);
    return (hoops.empty() || !hoops.front().is_sure()) &&
           level_speed(velocity) > 0.2 * velocity.y && level_speed(velocity) < 1.7 * velocity.y;
  }

  static void end_below_rim(Shot& shot) {
    const auto height = [](const BallDetection& ball) { return ball.disc.centre.y; };
    const float low = shot.hoop->centre.y + 6 * shot.hoop->radius;
    const auto gone = std::ranges::find_if(
        std::ranges::min_element(shot.way, {}, height), shot.way.end(),
        [&](float y) { return y > low; }, height);
    if (gone != shot.way.end()) shot.way.erase(gone + 1, shot.way.end());
  }

  const Play& play_;
  const Scene& scene_;
  std::optional<Hoop> given_;
  int given_view_ = 0;
};

void measure_flight(Shot& shot, double floor, cv::Size picture) {
  if (!shot.flight || !shows_gravity(*shot.flight)) return;
  const Flight& flight = *shot.flight;
  // The ball's fall is a finer yardstick than its size, but a camera that looks up or down spoils
  // it.
  const double by_fall = kGravity * shot.speed * shot.speed / flight.gravity();
  const double metres =
      std::abs(by_fall / kBallRadius - 1) < 0.15 ? by_fall : kBallRadius;  // In a radius.
  const Disc held = flight.at(shot.release_time);
  shot.release_height = (floor - held.centre.y) / held.radius * metres;
  shot.arc_height = flight.rise(shot.release_time, picture) * metres;

  const cv::Point3d velocity = flight.velocity(shot.release_time, picture);
  if (std::abs(velocity.z) > 2 * std::abs(velocity.x)) return;  // It would rest on the lens alone.
  const auto angle_at = [&](double time) {
    return std::atan2(flight.velocity(time, picture).y, level_speed(velocity)) * 180 /
           std::numbers::pi;
  };
  shot.release_angle = angle_at(shot.release_time);
  if (shot.hoop) shot.entry_angle = -angle_at(entry_time(flight, *shot.hoop));
}

void judge_outcomes(std::span<Shot> shots) {
  std::vector<Passage> passages;
  for (const Shot& shot : shots) {
    const double gravity = kGravity / kBallRadius * shot.speed * shot.speed;
    passages.push_back(shot.hoop ? passage_of(shot.way, *shot.hoop, gravity) : Passage::kHidden);
  }
  const std::vector<std::optional<ShotOutcome>> outcomes = outcomes_of(passages);
  for (std::size_t i = 0; i < shots.size(); ++i) shots[i].outcome = outcomes[i];
}

std::optional<bool> is_free_throw(const Play& play, const Shot& shot) {
  constexpr double kPause = 1.2;     // Seconds of life.
  constexpr double kMostStep = 1.5;  // These are in the ball's radii.
  constexpr double kMostJump = 2.2;
  constexpr double kGuarded = 12;
  const Player& shooter = play.player(shot.track);
  const TimeSpan pause = play.around(shot.release_time, kPause, -0.25);
  const std::span<const Posture> postures = shooter.during(pause);
  const Posture* last = shooter.at(shot.release_time, 0.2 / play.speed);
  if (!last || postures.empty()) return std::nullopt;

  // The network often swaps the legs, so the feet are told by where they stand.
  const auto left = [](const Posture& body) {
    return std::min(body.ankles[0].x, body.ankles[1].x);
  };
  const auto right = [](const Posture& body) {
    return std::max(body.ankles[0].x, body.ankles[1].x);
  };
  const cv::Point3d usual(median_of(postures, left), median_of(postures, right),
                          median_of(postures, &Posture::floor));
  const auto has_stepped = [&](const Posture& body) {
    return cv::norm(cv::Point3d(left(body), right(body), body.floor()) - usual) >
           kMostStep * body.unit;
  };
  const auto guards = [&](const Player& other) {
    const Posture* body = other.at(shot.release_time, 0.2 / play.speed);
    return &other != &shooter && body && body->distance_to(*last) < kGuarded;
  };
  const auto has_just_come = [&](const Possession& had) {
    const Touch& first = had.touches.front();
    const Disc& earlier = (*first.path)[std::max<Index>(first.position - 8, 0)].disc;
    return had.player == &shooter && first.time() > pause.start && first.time() < pause.end &&
           first.body->from_trunk(earlier.centre) > 8;
  };
  if (7 * std::ranges::count_if(postures, has_stepped) > std::ssize(postures) ||
      usual.z - last->floor() > kMostJump * last->unit ||
      std::ranges::any_of(play.players, guards) ||
      std::ranges::any_of(play.possessions, has_just_come))
    return false;
  const bool is_shown = (postures.front().time - pause.start) * play.speed < 0.2;
  return is_shown ? std::optional(true) : std::nullopt;
}

// A hand may be in line with a ball that comes off the rim.
bool is_rebound(const Shot& shot, const Shot& before) {
  return std::ranges::any_of(shot.way, [&](const BallDetection& ball) {
    return std::ranges::any_of(before.way, [&](const BallDetection& other) {
      return other.frame == ball.frame && other.disc.centre == ball.disc.centre;
    });
  });
}

void check_hoop(const GivenHoop& hoop, const Scene& scene) {
  if ((hoop.box & Box({}, cv::Size2f(scene.size))).empty()) {
    throw InputError("{} lies outside the video, which is {} x {} pixels", option_text("hoop"),
                     scene.size.width, scene.size.height);
  }
  if (hoop.time > scene.frames.back().time + 1) {
    throw InputError("the time of {} is after the video's end, {}", option_text("hoop"),
                     time_text(scene.frames.back().time));
  }
}

// Phones slow down only a part of a video.
double speed_at(const Play& play, const Shot& shot) {
  const bool is_apart = shot.flight && shows_gravity(*shot.flight) &&
                        std::abs(std::log2(shot.flight->speed() / play.speed)) > 0.9;
  return is_apart ? sure_speed({&*shot.flight, 1}) : play.speed;
}

}  // namespace

std::vector<Shot> find_shots(const Play& play) {
  const ShotOptions& options = play.options;
  if (play.scene.frames.size() < 2) return {};
  if (options.hoop) check_hoop(*options.hoop, play.scene);
  const std::vector<Release> releases = find_releases(play);
  if (releases.empty()) return {};

  const ShotFinder finder(play, options.hoop, releases.front().frame);
  std::vector<Shot> shots;
  std::map<int, int>
      lefts_over_rights;  // One frame often mistakes the hand, and a player keeps to one.
  for (const Release& release : releases) {
    std::optional<Shot> shot = finder.shot_of(release);
    if (!shot || (!shots.empty() && is_rebound(*shot, shots.back()))) continue;
    shot->speed = options.speed.value_or(speed_at(play, *shot));
    shot->is_free_throw = is_free_throw(play, *shot);
    measure_flight(*shot, floor_under(play, release), play.scene.size);
    if (const std::optional<Side> hand = hand_of(play, release))
      lefts_over_rights[shot->track] += hand == kLeftSide ? 1 : -1;
    shots.push_back(std::move(*shot));
  }
  for (Shot& shot : shots) shot.hand = lefts_over_rights[shot.track] > 0 ? kLeftSide : kRightSide;
  judge_outcomes(shots);
  return shots;
}

void mark_release(Clip& clip, const Shot& shot) {
  for (Moment& moment : clip) {
    if (std::abs(moment.time() - shot.release_time) * shot.speed < 1.5) moment.speed = shot.speed;
  }
  auto at = std::ranges::lower_bound(clip, shot.release, {}, &Moment::frame);
  if (at == clip.end() || at->frame != shot.release) {
    // The body was not made out in that frame.
    at = clip.insert(
        at, {.frame = shot.release, .shown = shot.shown, .speed = static_cast<float>(shot.speed)});
  }
  at->release = shot.hand;
}

}  // namespace facespan
