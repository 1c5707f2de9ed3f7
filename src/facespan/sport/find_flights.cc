#include <set>

#include "facespan/sport/flight.h"

namespace facespan {
namespace {

// Lengths are in the ball's radii, so that they hold at any size, frame rate and speed.
constexpr double kLongestFrameStep = 12;
constexpr double kLeastFrameStep = 0.1;
constexpr double kLongestUnseenWay = 12;
constexpr double kLikelyBall = 0.25;  // A confidence.
constexpr double kLeastWay = 5;
constexpr Index kLeastDetections = 5;
constexpr Index kMostDetections = 1500;  // Six seconds, at 240 frames a second.

bool are_of_a_size(const Disc& one, const Disc& other) {
  return std::max(one.radius, other.radius) < 1.6 * std::min(one.radius, other.radius);
}

// Where a ball may be in one frame. A video whose frame rate was changed shows each picture up to
// half a frame early or late, so that is a stretch of its way and not a point.
struct Expected {
  Disc disc;
  cv::Point2f slack;  // To either end of the stretch.

  double miss(const Disc& other) const {
    const cv::Point2f off = other.centre - disc.centre;
    const float along = std::clamp(off.dot(slack) / std::max(slack.dot(slack), 1e-6F), -1.0F, 1.0F);
    return cv::norm(off - along * slack);
  }
};

double frames_apart(const Flight& flight) {
  return (flight.last().frame - flight.first().frame) / (flight.detections().size() - 1.0);
}

Expected expected_at(const Flight& flight, double time) {
  const double slack = 0.45 * (flight.last().time - flight.first().time) /
                       (flight.last().frame - flight.first().frame);
  return {flight.at(time), (flight.at(time + slack).centre - flight.at(time - slack).centre) / 2};
}

bool is_over_picture(const Scene& scene, Index frame, const Disc& ball) {
  return scene.frames[frame].viewpoint.in_frame(ball.centre).y < ball.radius;
}

// The nearest disc of that frame that misses by less than so many pixels.
std::optional<BallDetection> detection_near(const Scene& scene, Index frame,
                                            const Expected& expected, double reach) {
  std::optional<BallDetection> nearest;
  double least = INFINITY;
  for (const Disc& disc : scene.frames[frame].balls) {
    const double distance = cv::norm(disc.centre - expected.disc.centre);
    if (distance >= least || expected.miss(disc) >= reach || !are_of_a_size(disc, expected.disc))
      continue;
    least = distance;
    nearest = {frame, scene.frames[frame].time, disc};
  }
  return nearest;
}

// The next detection after the flight's last, or with a `direction` of -1, before its first. The
// ball may be hidden for a while, or above the picture.
std::optional<BallDetection> continuation(const Scene& scene, const Flight& flight, int direction) {
  const BallDetection& end = direction > 0 ? flight.last() : flight.first();
  const int view = scene.frames[end.frame].viewpoint.view;
  const Index seen = std::ssize(flight.detections());
  Disc before = flight.at(end.time);
  double unseen = 0;  // The way within the picture,
  double way = 0;     // and all of it.
  Index missed = 0;
  for (Index frame = end.frame + direction; frame >= 0 && frame < std::ssize(scene.frames);
       frame += direction) {
    if (scene.frames[frame].viewpoint.view != view ||
        std::abs(frame - end.frame) > 6 * seen * frames_apart(flight))
      break;
    const Disc expected = flight.at(scene.frames[frame].time);
    const double step = cv::norm(expected.centre - before.centre) / expected.radius;
    before = expected;
    way += step;
    const double doubt = std::min(0.5 + way * (0.03 + 0.6 / std::max(flight.length(), 3.0)), 4.0);
    if (auto found = detection_near(scene, frame, expected_at(flight, scene.frames[frame].time),
                                    doubt * expected.radius + 1))
      return found;
    if (is_over_picture(scene, frame, expected) && flight.gravity() > 0) continue;
    unseen += step;
    const double frames = ++missed / frames_apart(flight);
    if (frames > seen / 2.0 || (frames > 2 && unseen > kLongestUnseenWay)) break;
  }
  return std::nullopt;
}

// The ends may have been in a hand, or past a bounce.
Flight trimmed(Flight flight) {
  constexpr double kMostMiss = 0.4;
  // One on its own past a gap is as likely something else.
  const auto miss = [&](const BallDetection& end, const BallDetection& next) {
    if (std::abs(end.frame - next.frame) > 2 * frames_apart(flight)) return double{INFINITY};
    return (expected_at(flight, end.time).miss(end.disc) - 0.5) / end.disc.radius;
  };
  while (std::ssize(flight.detections()) >= kLeastDetections) {
    std::vector<BallDetection> kept = flight.detections();
    const double at_start = miss(kept[0], kept[1]);
    const double at_end = miss(kept.back(), kept.end()[-2]);
    if (std::max(at_start, at_end) <= kMostMiss) break;
    kept.erase(at_start > at_end ? kept.begin() : kept.end() - 1);
    flight = Flight(std::move(kept));
  }
  return flight;
}

Flight grown(const Scene& scene, Flight flight) {
  for (const int direction : {1, -1, 1}) {
    while (const std::optional<BallDetection> next = continuation(scene, flight, direction)) {
      std::vector all{*next};
      all.insert(direction > 0 ? all.begin() : all.end(), flight.detections().begin(),
                 flight.detections().end());
      const Index count = std::ssize(all);
      flight = Flight(std::move(all));
      if (count > kMostDetections || count * kLeastFrameStep / 2 > flight.length() + 1)
        return flight;
    }
  }
  return flight;
}

// Whether it bends down by more than its places are uncertain, and keeps close to its curve.
bool falls_freely(const Flight& flight) {
  const Index count = std::ssize(flight.detections());
  const auto strays = [&](const BallDetection& one) {
    const Disc expected = flight.at(one.time);
    return expected_at(flight, one.time).miss(one.disc) > 0.3 * expected.radius + 0.5 ||
           std::abs(expected.radius - one.disc.radius) > 0.3 * expected.radius + 0.3;
  };
  return count >= kLeastDetections && flight.confidence() >= kLikelyBall &&
         flight.length() >= kLeastWay && flight.sag() > 0.25 &&
         4 * std::ranges::count_if(flight.detections(), strays) <= count;
}

using DetectionKey = std::tuple<Index, float, float>;

DetectionKey key_of(const BallDetection& one) {
  return {one.frame, one.disc.centre.x, one.disc.centre.y};
}

// Three discs that move alike, from `start` on. A video may repeat each picture.
std::vector<Flight> seeds_from(const Scene& scene, const BallDetection& start) {
  std::vector<Flight> seeds;
  if (start.disc.confidence < kLikelyBall) return seeds;
  for (const Index stride : {1, 2, 3, 4}) {
    const Index frame = start.frame + stride;
    if (frame + stride >= std::ssize(scene.frames) || !seeds.empty()) break;
    for (const Disc& disc : scene.frames[frame].balls) {
      const cv::Point2f step = disc.centre - start.disc.centre;
      const double radii = cv::norm(step) / disc.radius;
      if (!are_of_a_size(disc, start.disc) || radii < kLeastFrameStep || radii > kLongestFrameStep)
        continue;
      const auto third = detection_near(scene, frame + stride, {{disc.centre + step, disc.radius}},
                                        (0.5 + 0.4 * radii) * disc.radius);
      if (third)
        seeds.emplace_back(std::vector{start, {frame, scene.frames[frame].time, disc}, *third});
    }
  }
  return seeds;
}

// Whether it goes out at the top of the picture, or with a `direction` of -1, came in there.
bool crosses_top(const Scene& scene, const Flight& seed, int direction) {
  const BallDetection& end = direction > 0 ? seed.last() : seed.first();
  const cv::Point2f way = seed.last().disc.centre - seed.first().disc.centre;
  const Disc beyond{end.disc.centre + 2 * direction * way, end.disc.radius};
  return seed.confidence() > 2 * kLikelyBall &&
         beyond.centre.y < end.disc.centre.y - beyond.radius &&
         is_over_picture(scene, end.frame, beyond);
}

// A ball that soon leaves the picture shows no curve until it comes back.
std::vector<Flight> flights_over_top(const Scene& scene, std::span<const Flight> seeds) {
  constexpr double kLongestAway = 30;  // Times as long as a seed.
  std::vector<Flight> flights;
  for (auto out = seeds.begin(); out != seeds.end(); ++out) {
    if (!crosses_top(scene, *out, 1)) continue;
    const double latest = out->last().time + kLongestAway * (out->last().time - out->first().time);
    for (auto in = out; in != seeds.end() && in->first().time < latest; ++in) {
      if (in->first().frame <= out->last().frame || !crosses_top(scene, *in, -1)) continue;
      std::vector<BallDetection> both = out->detections();
      std::ranges::copy(in->detections(), std::back_inserter(both));
      const Flight joined(std::move(both));
      if (falls_freely(joined)) flights.push_back(trimmed(grown(scene, joined)));
    }
  }
  std::erase_if(flights, std::not_fn(falls_freely));
  return flights;
}

// Of flights that are mostly of the same discs, the longest.
std::vector<Flight> without_repeats(std::vector<Flight> flights) {
  std::ranges::stable_sort(flights, std::greater(),
                           [](const Flight& one) { return one.detections().size(); });
  std::set<DetectionKey> taken;
  std::vector<Flight> kept;
  for (Flight& flight : flights) {
    const auto is_taken = [&](const BallDetection& one) { return taken.contains(key_of(one)); };
    if (2 * std::ranges::count_if(flight.detections(), is_taken) >= std::ssize(flight.detections()))
      continue;
    for (const BallDetection& one : flight.detections()) taken.insert(key_of(one));
    kept.push_back(std::move(flight));
  }
  std::ranges::stable_sort(kept, {}, [](const Flight& one) { return one.first().frame; });
  return kept;
}

}  // namespace

std::vector<Flight> find_flights(const Scene& scene) {
  std::vector<Flight> flights;
  // A flight that is grown from a poor seed ends early, so each disc gets a few chances.
  constexpr int kChances = 3;
  std::map<DetectionKey, int> tries;
  std::vector<Flight> at_top;
  for (Index frame = 0; frame < std::ssize(scene.frames); ++frame) {
    tries.erase(tries.begin(), tries.lower_bound({frame, -INFINITY, 0}));
    for (const Disc& disc : scene.frames[frame].balls) {
      for (const Flight& seed : seeds_from(scene, {frame, scene.frames[frame].time, disc})) {
        if (crosses_top(scene, seed, 1) || crosses_top(scene, seed, -1)) at_top.push_back(seed);
        const auto is_spent = [&](const BallDetection& one) {
          return tries[key_of(one)] >= kChances;
        };
        if (std::ranges::all_of(seed.detections(), is_spent)) continue;
        Flight flight = trimmed(grown(scene, seed));
        for (const BallDetection& one : flight.detections()) ++tries[key_of(one)];
        if (falls_freely(flight)) flights.push_back(std::move(flight));
      }
    }
  }
  std::ranges::move(flights_over_top(scene, at_top), std::back_inserter(flights));
  return without_repeats(std::move(flights));
}

}  // namespace facespan
