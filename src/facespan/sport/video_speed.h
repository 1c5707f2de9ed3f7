#pragma once

#include "facespan/sport/flight.h"
#include "facespan/sport/players.h"

namespace facespan {

// Whether two speeds differ by more than the ball's size, its blur and the camera's tilt explain.
inline bool speeds_differ(double speed, double other) {
  return std::abs(std::log(speed / other)) > 0.26;
}

// Whether it is so surely a ball, and bends so far, that its fall can be measured.
bool shows_gravity(const Flight& flight);

// Those whose middle is out of everyone's reach. A dribble is pushed, and so seems to fall faster.
std::vector<Flight> clear_of(std::span<const Player> players, std::vector<Flight> flights);

// How many times as fast as life the video runs, by those of the flights that do. NaN if none does.
double speed_of_falls(std::span<const Flight> flights);

// That speed if the flights leave no doubt that it is not life's, and else 1.
double sure_speed(std::span<const Flight> flights);

}  // namespace facespan
