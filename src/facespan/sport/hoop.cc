#include "facespan/sport/hoop.h"

#include "facespan/sport/median.h"

namespace facespan {
namespace {

// In the ball's radii.
constexpr float kRimRadius = 1.9F;
constexpr double kNetLength = 3.5;
constexpr double kRimHold = 1.2;  // How far over the rim a ball is stopped,
constexpr double kNetHold = 2;    // and how far under it the net lets go.
constexpr double kFollowedDrop = 12;

constexpr double kOtherColour = 110;  // As a distance in RGB.
constexpr float kRimFlatness = 0.3F;  // Its height over its width, from a court.

// The time in which a ball falls one radius from rest, a sixth of a second in life.
double beat_of(const Flight& flight) { return std::sqrt(2 / flight.gravity()); }

// A ball's place from the middle of the rim, or from where that may be, in its radii.
struct RimPlace {
  double time = 0;
  double across = 0;
  double below = 0;
};

std::vector<RimPlace> places_of(std::span<const BallDetection> way, cv::Point2f origin,
                                double radius) {
  std::vector<RimPlace> places;
  for (const auto& [frame, time, disc] : way) {
    const cv::Point2d place = cv::Point2d(disc.centre - origin) / radius;
    places.push_back({time, place.x, place.y});
  }
  return places;
}

// Where the way last comes down through that depth.
std::optional<RimPlace> crossing(std::span<const RimPlace> way, double depth) {
  for (Index i = std::ssize(way) - 1; i > 0; --i) {
    const RimPlace& from = way[i - 1];
    const RimPlace& to = way[i];
    if (from.below >= depth || to.below < depth) continue;
    const double share = (depth - from.below) / (to.below - from.below);
    return RimPlace{std::lerp(from.time, to.time, share), std::lerp(from.across, to.across, share),
                    depth};
  }
  return std::nullopt;
}

// The depth from which a ball would have to fall freely to be as fast as it was just under `depth`.
// NaN if it was not followed that far.
double start_of_fall(std::span<const RimPlace> way, double depth, double gravity) {
  const double deepest = std::ranges::max(way, {}, &RimPlace::below).below;
  const std::optional<RimPlace> upper = crossing(way, std::min(depth, deepest - 1.5));
  const std::optional<RimPlace> lower = crossing(way, std::min(depth + 2, deepest));
  if (!upper || !lower || deepest < depth - 0.5 || lower->time <= upper->time) return NAN;
  const double seconds = lower->time - upper->time;
  const double speed =
      std::max((lower->below - upper->below) / seconds - gravity * seconds / 2, 0.0);
  return upper->below - speed * speed / (2 * gravity);
}

// Where one ball says that the middle of the rim is.
struct RimClue {
  Disc place;  // With the ball's radius there.
  bool is_from_net = false;
};

// None unless the ball was stopped in the air, on its way down.
std::optional<RimClue> rim_clue_of(const Scene& scene, const Flight& flight) {
  const Disc end = flight.at(flight.last().time);
  const double drop = -flight.velocity(flight.last().time, scene.size).y;
  const double rise = flight.velocity(flight.first().time, scene.size).y;
  if (drop < 0 || (drop > rise && end.centre.y > flight.first().disc.centre.y)) return std::nullopt;
  const std::vector<BallDetection> after = way_after(scene, flight);
  const auto is_deflected = [&](const BallDetection& one) {
    return one.time < flight.last().time + 3 * beat_of(flight) &&
           cv::norm(flight.at(one.time).centre - one.disc.centre) > 2 * end.radius;
  };
  if (std::ranges::none_of(after, is_deflected)) return std::nullopt;

  std::vector<RimPlace> way = places_of(after, end.centre, end.radius);
  way.insert(way.begin(), {flight.last().time});
  const auto clue = [&](double across, double below, bool is_from_net) {
    return RimClue{{end.centre + cv::Point2f(across, below) * end.radius, end.radius}, is_from_net};
  };
  way.erase(std::ranges::find_if(way, [](const RimPlace& place) { return place.below > 7; }),
            way.end());
  const auto is_slow = [&](const RimPlace& from, const RimPlace& to) {
    return (to.below - from.below) / (to.time - from.time) < drop / 5;
  };
  const auto stop = std::ranges::adjacent_find(way, is_slow);
  if (stop == way.end()) return clue(0, 0, false);
  const RimPlace& last_slow = *std::ranges::adjacent_find(way | std::views::reverse, is_slow);

  // A rim stops a ball above itself, and sends it up or aside. A net holds it and lets it sink.
  const auto is_sent_off = [&](const RimPlace& place) {
    return place.below < stop->below - 0.9 ||
           (place.below < stop->below + 1 && std::abs(place.across - stop->across) > 2.6);
  };
  if (last_slow.below < stop->below + 1.5 && std::any_of(stop, way.end(), is_sent_off))
    return clue(stop->across, stop->below + kRimHold, false);
  return clue(last_slow.across, last_slow.below - kNetHold, true);
}

}  // namespace

Hoop Hoop::in(const Box& box) {
  return {
      box.tl() + cv::Point2f(box.width, std::min(box.height, 1.3F * kRimFlatness * box.width)) / 2,
      box.width / 2};
}

Box Hoop::box() const {
  const cv::Point2f half(radius, kRimFlatness * radius);
  return {centre - half, centre + half};
}

std::vector<BallDetection> way_after(const Scene& scene, const Flight& flight) {
  const double beat = beat_of(flight);
  const Disc end = flight.at(flight.last().time);
  const int view = scene.frames[flight.last().frame].viewpoint.view;
  BallDetection last = flight.last();
  cv::Point2f velocity = (end.centre - flight.at(last.time - beat / 4).centre) * (4 / beat);
  const double arrival = cv::norm(velocity);
  const double gravity = flight.gravity() * end.radius;
  float radius = end.radius;
  cv::Vec3d colour;  // It tells the ball from its shadow on the board, and from the net.
  for (const int channel : {0, 1, 2}) {
    colour[channel] = median_of(flight.detections(),
                                [&](const BallDetection& one) { return one.disc.colour[channel]; });
  }

  std::vector<BallDetection> way;
  for (Index frame = last.frame + 1; frame < std::ssize(scene.frames); ++frame) {
    const auto& [time, viewpoint, is_still, discs] = scene.frames[frame];
    const double seconds = time - last.time;
    const double drop = last.disc.centre.y - end.centre.y;
    if (viewpoint.view != view || seconds > 4 * beat || time > flight.last().time + 25 * beat ||
        drop > kFollowedDrop * end.radius) {
      break;
    }
    // A bounce may turn it any way, but gives it no speed.
    const double fastest = std::sqrt(arrival * arrival + 2 * gravity * std::max(drop, 0.0));
    const double reach = std::min(1.2 * fastest * seconds, 8.0 * radius) + radius;
    const cv::Point2f ahead = last.disc.centre + velocity * seconds;
    const Disc* best = nullptr;
    double least = INFINITY;
    for (const Disc& disc : discs) {
      const double step = cv::norm(disc.centre - last.disc.centre);
      const double misfit = std::abs(std::log(disc.radius / radius));
      const double stain = cv::norm(cv::Vec3d(disc.colour) - colour) / kOtherColour;
      const double cost =
          (step + cv::norm(disc.centre - ahead)) / 2 / radius + 10 * (misfit + stain);
      if (step > reach || std::hypot(misfit / 0.5, stain) > 1 || cost >= least) continue;
      least = cost;
      best = &disc;
    }
    if (!best) continue;
    velocity = (best->centre - last.disc.centre) / seconds;
    radius += (best->radius - radius) * static_cast<float>(std::min(seconds / (4 * beat), 0.2));
    last = way.emplace_back(frame, time, *best);
  }
  return way;
}

std::optional<Hoop> find_hoop(const Scene& scene, std::span<const Flight* const> flights) {
  constexpr double kSpread = 4;  // Radii, within which balls meet the rim and the board.
  std::vector<Disc> ends;
  for (const Flight* flight : flights) {
    // A bounce may be off any part of the rim or the board, so it counts for less.
    if (const std::optional<RimClue> clue = rim_clue_of(scene, *flight))
      ends.insert(ends.end(), clue->is_from_net ? 2 : 1, clue->place);
  }
  std::vector<Disc> most;
  for (const Disc& middle : ends) {
    std::vector<Disc> near;
    std::ranges::copy_if(ends, std::back_inserter(near), [&](const Disc& end) {
      return cv::norm(end.centre - middle.centre) < kSpread * middle.radius;
    });
    if (near.size() > most.size()) most = std::move(near);
  }
  if (most.empty()) return std::nullopt;
  const float radius = median_of(most, &Disc::radius);
  const cv::Point2f middle(median_of(most, [](const Disc& end) { return end.centre.x; }),
                           median_of(most, [](const Disc& end) { return end.centre.y; }));
  return Hoop{middle, kRimRadius * radius};
}

double closest_approach(const Flight& flight, const Hoop& hoop) {
  const double beat = beat_of(flight);
  const int steps = static_cast<int>((flight.last().time - flight.first().time) / beat + 6) * 8;
  double least = INFINITY;
  for (int step = 0; step <= steps; ++step) {
    const Disc ball = flight.at(flight.first().time + step * beat / 8);
    least = std::min(least, cv::norm(ball.centre - hoop.centre));
  }
  return least / (hoop.radius / kRimRadius);
}

double entry_time(const Flight& flight, const Hoop& hoop) {
  const double step = beat_of(flight) / 50;
  bool was_above = false;
  for (int i = 0; i < 1000; ++i) {
    const double time = flight.first().time + i * step;
    const bool is_above = flight.at(time).centre.y < hoop.centre.y;
    if (was_above && !is_above) return time;
    was_above = is_above;
  }
  return NAN;
}

Passage passage_of(const Flight& flight, std::span<const BallDetection> way, const Hoop& hoop) {
  const double radius = flight.at(flight.last().time).radius;
  const double rim = hoop.radius / radius;
  std::vector<RimPlace> places = places_of(way, hoop.centre, radius);
  const auto top = std::ranges::min_element(places, {}, &RimPlace::below);
  const double highest = top->below;
  const auto gone = std::find_if(
      top, places.end(), [](const RimPlace& place) { return place.below > kNetLength + 3; });
  if (gone != places.end()) places.erase(gone + 1, places.end());

  const RimPlace& last = places.back();
  const std::optional<RimPlace> inside = crossing(places, 1.5);
  if (!inside) {
    // It never got up to the rim, or it was lost on its way from there.
    const bool is_short = highest > 1.5 && last.below > highest + 2;
    const bool is_off = last.time > flight.last().time && std::abs(last.across) > rim + 3;
    return is_short || is_off ? Passage::kOutside : Passage::kHidden;
  }
  if (std::abs(inside->across) > rim + 0.7) return Passage::kOutside;

  const double start = start_of_fall(places, kNetLength, flight.gravity());
  if (std::isnan(start)) return Passage::kHidden;
  const double leaves = std::abs(crossing(places, kNetLength).value_or(last).across);
  const bool has_bounced =
      crossing(places, 0).value_or(*inside).time > entry_time(flight, hoop) + beat_of(flight);
  // One that stays outside falls freely from the top of the rim, if not from higher.
  if (start > 0 && leaves < rim + 2) return Passage::kSlowedInNet;
  if (std::abs(inside->across) > rim - 0.4 || leaves > rim + (has_bounced ? 0 : 1.2))
    return Passage::kOutside;
  if (has_bounced) return Passage::kBouncedThrough;
  return start > highest / 2 && leaves < rim ? Passage::kSlowedInNet : Passage::kStraightThrough;
}

std::optional<ShotOutcome> outcome_of(Passage passage, bool has_net) {
  switch (passage) {
    case Passage::kOutside:
      return ShotOutcome::kMissed;
    case Passage::kSlowedInNet:
      return ShotOutcome::kMade;
    case Passage::kStraightThrough:
      return has_net ? std::nullopt : std::optional(ShotOutcome::kMade);
    case Passage::kBouncedThrough:
      return has_net ? std::optional(ShotOutcome::kMissed) : std::nullopt;
    case Passage::kHidden:
      break;
  }
  return std::nullopt;
}

}  // namespace facespan
