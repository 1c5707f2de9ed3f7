#pragma once

#include "facespan/body/footage.h"
#include "facespan/sport/flight.h"

namespace facespan {

// Where a flight left someone's raised hands.
struct Release {
  const BodyTrack* shooter = nullptr;
  std::optional<Side> hand;  // The higher, if any was seen.
  Index frame = 0;           // The last with the ball in hand.
  double time = 0;           // Between that frame and the next.
  double floor = NAN;        // How far down in the view the shooter's feet were, before any jump.
};

// Follows the flight back to the nearest hands. None if it rose from elsewhere, as after a bounce.
std::optional<Release> release_of(const Footage& footage, const Flight& flight);

}  // namespace facespan
