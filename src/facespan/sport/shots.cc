#include "facespan/sport/shots.h"

#include <numbers>
#include <set>

#include "facespan/core/advice.h"
#include "facespan/core/text.h"
#include "facespan/sport/median.h"
#include "facespan/sport/release.h"

namespace facespan {
namespace {

// In the ball's radii.
constexpr double kLeastRise = 3;
constexpr double kWidestMiss = 10;
constexpr double kLowestTop = 3;  // Under the rim.

struct Launch {
  const Flight* flight = nullptr;
  Release release;
};

double rise_of(const Flight& flight, double time, cv::Size picture) {
  return std::pow(flight.velocity(time, picture).y, 2) / (2 * flight.gravity());
}

// Whether it begins where another came down, as on the floor.
bool is_bounce(const Flight& flight, std::span<const Flight> flights, cv::Size picture) {
  const BallDetection& start = flight.first();
  return std::ranges::any_of(flights, [&](const Flight& other) {
    const BallDetection& end = other.last();
    return std::abs(start.time - end.time) * flight.speed() < 0.1 &&
           cv::norm(start.disc.centre - end.disc.centre) < 5 * start.disc.radius &&
           !Shots::differ(flight.speed(), other.speed()) && other.velocity(end.time, picture).y < 0;
  });
}

// The flights that rise from someone's hands. A rebound is none, though a hand may be in line with
// it.
std::vector<Launch> launches_in(const Footage& footage, std::span<const Flight> flights) {
  const Scene& scene = footage.scene;
  std::vector<Launch> launches;
  std::set<std::tuple<Index, float, float>> rebounds;
  for (const Flight& flight : flights) {
    const auto is_rebound = [&](const BallDetection& one) {
      return rebounds.contains({one.frame, one.disc.centre.x, one.disc.centre.y});
    };
    if (!is_video_speed(flight.speed()) ||
        flight.velocity(flight.first().time, scene.size).y <= 0 ||
        std::ranges::count_if(flight.detections(), is_rebound) > 2) {
      continue;
    }
    const std::optional<Release> release = release_of(footage, flight);
    if (!release || rise_of(flight, release->time, scene.size) < kLeastRise) continue;
    // A head rises and falls in a jump too, but stays with its body.
    const Disc held = flight.at(release->time);
    const auto is_away = [&](const BallDetection& one) {
      return one.time > release->time && cv::norm(one.disc.centre - held.centre) > 5 * held.radius;
    };
    if (std::ranges::none_of(flight.detections(), is_away) ||
        is_bounce(flight, flights, scene.size))
      continue;
    launches.push_back({&flight, *release});
    for (const BallDetection& one : flight.detections())
      rebounds.emplace(one.frame, one.disc.centre.x, one.disc.centre.y);
    for (const BallDetection& one : way_after(scene, flight))
      rebounds.emplace(one.frame, one.disc.centre.x, one.disc.centre.y);
  }
  return launches;
}

// A flight that was hidden for a while may be found in two parts, or an arm beside it taken for
// one.
void keep_one_for_each_release(std::vector<Launch>& launches) {
  std::ranges::stable_sort(launches, {}, [](const Launch& one) {
    return std::pair(one.release.shooter->track, one.release.time);
  });
  std::vector<Launch> kept;
  for (const Launch& launch : launches) {
    if (kept.empty() || kept.back().release.shooter != launch.release.shooter ||
        (launch.release.time - kept.back().release.time) * launch.flight->speed() > 0.7) {
      kept.push_back(launch);
    } else if (launch.flight->length() > kept.back().flight->length()) {
      kept.back() = launch;
    }
  }
  launches = std::move(kept);
}

double level_speed(const cv::Point3d& velocity) { return std::hypot(velocity.x, velocity.z); }

// With no hoop in sight, it is enough that the ball goes up and away.
bool is_shot(const Launch& launch, const std::optional<Hoop>& hoop, cv::Size picture) {
  const Flight& flight = *launch.flight;
  const cv::Point3d velocity = flight.velocity(launch.release.time, picture);
  if (hoop) {
    const Disc top = flight.at(launch.release.time + velocity.y / flight.gravity());
    return closest_approach(flight, *hoop) < kWidestMiss &&
           top.centre.y < hoop->centre.y + kLowestTop * top.radius;
  }
  return level_speed(velocity) > 0.2 * velocity.y && level_speed(velocity) < 1.7 * velocity.y;
}

Shot shot_of(const Launch& launch, const std::optional<Hoop>& hoop, const Scene& scene) {
  const auto& [flight, release] = launch;
  Shot shot{.track = release.shooter->track,
            .flight = *flight,
            .release = release.frame,
            .shown = {scene.frames[release.frame].time, scene.frames[release.frame + 1].time},
            .release_time = release.time,
            .hoop = hoop};
  std::ranges::copy_if(flight->detections(), std::back_inserter(shot.way),
                       [&](const BallDetection& one) { return one.frame >= shot.release; });
  std::ranges::copy(way_after(scene, *flight), std::back_inserter(shot.way));
  return shot;
}

void measure_flight(Shot& shot, double floor, cv::Size picture) {
  const Flight& flight = shot.flight;
  // The ball's fall is a finer yardstick than its size.
  const double metres = kGravity * shot.speed * shot.speed / flight.gravity();  // In a radius.
  const Disc held = flight.at(shot.release_time);
  shot.release_height = (floor - held.centre.y) / held.radius * metres;
  shot.arc_height = rise_of(flight, shot.release_time, picture) * metres;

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
  for (const Shot& shot : shots)
    passages.push_back(shot.hoop ? passage_of(shot.flight, shot.way, *shot.hoop)
                                 : Passage::kHidden);
  const bool has_net = std::ranges::count(passages, Passage::kSlowedInNet) > 0;
  for (std::size_t i = 0; i < shots.size(); ++i)
    shots[i].outcome = outcome_of(passages[i], has_net);
}

double plain_speed(double seen) {
  return Shots::differ(seen, 1) ? rounded(seen, seen < 1 ? 1000 : 100) : 1;
}

}  // namespace

Shots find_shots(const Footage& footage, const ShotOptions& options) {
  const Scene& scene = footage.scene;
  if (options.hoop && (*options.hoop & Box({}, cv::Size2f(scene.size))).empty()) {
    throw InputError("{} lies outside the video, which is {} x {} pixels", option_text("hoop"),
                     scene.size.width, scene.size.height);
  }
  const std::vector<Flight> flights = find_flights(scene);
  std::map<int, std::vector<Launch>> by_view;
  for (const Launch& launch : launches_in(footage, flights))
    by_view[scene.frames[launch.flight->first().frame].viewpoint.view].push_back(launch);

  Shots found;
  std::vector<double> floors;
  std::map<int, int>
      lefts_over_rights;  // One frame often mistakes the hand, and a player keeps to one.
  for (auto& [view, launches] : by_view) {
    keep_one_for_each_release(launches);
    std::vector<const Flight*> launched(launches.size());
    std::ranges::transform(launches, launched.begin(), &Launch::flight);
    const std::optional<Hoop> hoop = options.hoop && view == by_view.begin()->first
                                         ? Hoop::in(*options.hoop)
                                         : find_hoop(scene, launched);
    const Index before = std::ssize(found.shots);
    for (const Launch& launch : launches) {
      if (!is_shot(launch, hoop, scene.size)) continue;
      found.shots.push_back(shot_of(launch, hoop, scene));
      floors.push_back(launch.release.floor);
      if (const std::optional<Side> hand = launch.release.hand)
        lefts_over_rights[found.shots.back().track] += hand == kLeftSide ? 1 : -1;
    }
    judge_outcomes(std::span(found.shots).subspan(before));
  }

  found.seen_speed = median_of(found.shots, [](const Shot& shot) { return shot.flight.speed(); });
  found.speed = options.speed.value_or(plain_speed(found.seen_speed));
  for (std::size_t i = 0; i < found.shots.size(); ++i) {
    Shot& shot = found.shots[i];
    shot.hand = lefts_over_rights[shot.track] > 0 ? kLeftSide : kRightSide;
    // Phones slow down only a part of a video.
    const bool is_apart =
        !options.speed && std::abs(std::log2(shot.flight.speed() / found.seen_speed)) > 0.75;
    shot.speed = is_apart ? plain_speed(shot.flight.speed()) : found.speed;
    measure_flight(shot, floors[i], scene.size);
  }
  std::ranges::stable_sort(found.shots, {}, &Shot::release);
  return found;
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
