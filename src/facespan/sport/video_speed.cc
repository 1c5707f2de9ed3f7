#include "facespan/sport/video_speed.h"

#include <map>

#include "facespan/body/clip.h"
#include "facespan/core/text.h"

namespace facespan {

bool shows_gravity(const Flight& flight) {
  constexpr double kLeastSag = 3;  // Radii, which is ten times what its places are off by.
  constexpr double kSureBall = 0.4;
  return flight.sag() > kLeastSag && flight.detections().size() >= 8 &&
         is_video_speed(flight.speed()) && flight.confidence() > kSureBall;
}

std::vector<Flight> clear_of(std::span<const Player> players, std::vector<Flight> flights) {
  constexpr double kReach = 7;  // Radii.
  std::erase_if(flights, [&](const Flight& flight) {
    const double middle = (flight.first().time + flight.last().time) / 2;
    const Disc ball = flight.at(middle);
    return std::ranges::any_of(players, [&](const Player& player) {
      const Posture* body = player.at(middle, 0.2);
      return body && body->from_trunk(ball.centre) < kReach;
    });
  });
  return flights;
}

double speed_of_falls(std::span<const Flight> flights) {
  // The median, in which a flight counts for more the further it falls.
  std::multimap<double, double> sags;
  double left = 0;
  for (const Flight& flight : flights) {
    if (shows_gravity(flight)) left += sags.emplace(flight.speed(), flight.sag())->second / 2;
  }
  for (const auto& [speed, sag] : sags) {
    left -= sag;
    if (left <= 0) return speed;
  }
  return NAN;
}

double sure_speed(std::span<const Flight> flights) {
  // A child's ball, or one that flies towards the camera, can mislead by this much.
  constexpr double kMostErrorOfOne = 1.5;
  const double seen = speed_of_falls(flights);
  if (!speeds_differ(seen, 1)) return 1;
  double dissent = 0;  // Each counts by its sag, and twice if it disagrees.
  int agreeing = 0;
  for (const Flight& one : flights) {
    if (!shows_gravity(one)) continue;
    const bool agrees = !speeds_differ(one.speed(), seen) && speeds_differ(one.speed(), 1);
    agreeing += agrees ? 1 : 0;
    dissent += (agrees ? -1 : 2) * one.sag();
  }
  const bool is_sure = dissent < 0 && (agreeing >= 3 || std::max(seen, 1 / seen) > kMostErrorOfOne);
  return is_sure ? rounded(seen, seen < 1 ? 1000 : 100) : 1;
}

}  // namespace facespan
