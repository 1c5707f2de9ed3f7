#include "facespan/sport/passage.h"

#include "facespan/sport/median.h"

namespace facespan {
namespace {

// In the ball's radii, from the middle of the rim.
constexpr double kClearOfRim = 1.25;  // A ball whose middle is further out lies on the iron.
constexpr double kInNet = 1.5;
constexpr double kNetLength = 3.5;
constexpr double kLowestRollOff = 0.5;  // Of one that falls outside, seen from above.

struct RimPlace {
  double time = 0;  // In beats, in which a ball falls one radius from rest: a sixth of a second.
  double across = 0;
  double below = 0;
  double confidence = 1;
};

// From the top of its flight until it is well under the net.
std::vector<RimPlace> places_of(std::span<const BallDetection> way, const Hoop& hoop,
                                double gravity) {
  std::vector<RimPlace> places;
  const auto top =
      std::ranges::min_element(way, {}, [](const BallDetection& one) { return one.disc.centre.y; });
  for (const auto& [frame, time, disc] : std::span(top, way.end())) {
    const cv::Point2d place = cv::Point2d(disc.centre - hoop.centre) / (hoop.radius / kRimRadius);
    places.push_back({time * std::sqrt(gravity / 2), place.x, place.y, disc.confidence});
    if (place.y > kNetLength + 3) break;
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

// The depth from which a ball would have to fall freely to get from the one place to the other.
double start_of_fall(const RimPlace& upper, const RimPlace& lower) {
  const double beats = lower.time - upper.time;
  const double fallen = std::max(((lower.below - upper.below) / beats - beats) / 2, 0.0);
  return upper.below - fallen * fallen;
}

// Whether what is taken for the ball near the rim may be something else.
bool is_doubtful(std::span<const RimPlace> way) {
  constexpr double kLongestGap = 2.5;
  const auto nearest = std::ranges::min_element(
      way, {}, [](const RimPlace& place) { return std::hypot(place.across, place.below); });
  const std::span rest(nearest, way.end());
  const auto is_leap = [](const RimPlace& from, const RimPlace& to) {
    return to.time - from.time > kLongestGap / 2 && std::abs(to.across) > kRimRadius + 1 &&
           std::abs(from.across) < kRimRadius && from.below < kNetLength;
  };
  return median_of(rest, &RimPlace::confidence) < 0.25 ||
         std::ranges::adjacent_find(rest, is_leap) != rest.end();
}

// It never got up to the rim, or it was lost while it bounced away.
bool stays_away(std::span<const RimPlace> way) {
  const auto aside = [](const RimPlace& place) { return std::abs(place.across); };
  const bool is_short = way.front().below > kInNet && way.back().below > way.front().below + 2;
  return is_short ||
         aside(way.back()) >
             std::max(kRimRadius, static_cast<float>(aside(std::ranges::min(way, {}, aside)))) + 3;
}

// A ball from the side that hardly touches the net is still turned back inside the rim, or else
// loses its pace across and much of its fall. `start` is where its fall under the net seems to
// begin.
bool is_swish(std::span<const RimPlace> way, const RimPlace& leaving, double start) {
  const std::optional<RimPlace> above = crossing(way, -3.5);
  const std::optional<RimPlace> arriving = crossing(way, -1.2);
  const std::optional<RimPlace> inside = crossing(way, kInNet);
  if (!above || !arriving || !inside || arriving->time <= above->time) return false;
  const double pace = (arriving->across - above->across) / (arriving->time - above->time);
  const double pace_after = (leaving.across - inside->across) / (leaving.time - inside->time);
  const bool is_braked = pace_after / pace < 0.25 && start > start_of_fall(*above, *arriving) + 2;
  return std::abs(pace) > 1.5 && inside->time - arriving->time < 1.2 &&
         (pace_after / pace < -0.15 || is_braked);
}

}  // namespace

Passage passage_of(std::span<const BallDetection> way, const Hoop& hoop, double gravity) {
  const std::vector<RimPlace> places = places_of(way, hoop, gravity);
  if (places.empty() || is_doubtful(places)) return Passage::kHidden;
  const std::optional<RimPlace> inside = crossing(places, kInNet);
  if (!inside) return stays_away(places) ? Passage::kOutside : Passage::kHidden;
  if (std::abs(inside->across) > kRimRadius + 0.7) return Passage::kOutside;

  const RimPlace entering = crossing(places, 0.3).value_or(*inside);
  const RimPlace& last = places.back();
  if (last.below < kNetLength + 0.7) {
    const bool is_held = last.below > kInNet && std::abs(last.across) < kRimRadius &&
                         last.time - inside->time > 0.45 && start_of_fall(*inside, last) > 1;
    return is_held ? Passage::kSlowedInNet : Passage::kHidden;
  }
  const RimPlace leaving = *crossing(places, kNetLength);
  const double start =
      start_of_fall(leaving, *crossing(places, std::min(kNetLength + 2, last.below)));
  if (start > kLowestRollOff)
    return std::abs(leaving.across) < kRimRadius + 1.5 ? Passage::kSlowedInNet : Passage::kHidden;
  const bool is_within = std::abs(entering.across) < kClearOfRim;
  if (is_within && std::abs(leaving.across) < kRimRadius && is_swish(places, leaving, start))
    return Passage::kSlowedInNet;
  if (start > -0.3) return Passage::kHidden;
  if (!is_within || std::abs(leaving.across) > kRimRadius + 1.2) return Passage::kOutside;
  const std::optional<RimPlace> near = crossing(places, -2.5);
  const bool has_bounced = !near || entering.time - near->time > 1.2;
  return has_bounced ? Passage::kBouncedThrough : Passage::kStraightThrough;
}

std::vector<std::optional<ShotOutcome>> outcomes_of(std::span<const Passage> passages) {
  const bool has_net = std::ranges::count(passages, Passage::kSlowedInNet) > 0;
  const bool has_no_net = !has_net && std::ranges::count(passages, Passage::kStraightThrough) >= 3;
  std::vector<std::optional<ShotOutcome>> outcomes;
  for (const Passage passage : passages) {
    std::optional<ShotOutcome>& outcome = outcomes.emplace_back();
    if (passage == Passage::kOutside || (passage == Passage::kBouncedThrough && has_net))
      outcome = ShotOutcome::kMissed;
    if (passage == Passage::kSlowedInNet || (passage == Passage::kStraightThrough && has_no_net))
      outcome = ShotOutcome::kMade;
  }
  return outcomes;
}

}  // namespace facespan
