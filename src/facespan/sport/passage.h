#pragma once

#include "facespan/sport/hoop.h"
#include "facespan/sport/outcome.h"

namespace facespan {

// How a ball went past the rim. From one camera, one that falls in front of the net or behind it
// looks as if it were in it, but only the net slows a ball down.
enum class Passage {
  kHidden,
  kOutside,
  kSlowedInNet,
  kStraightThrough,  // Through the middle, and not slowed.
  kBouncedThrough,   // The same after a bounce.
};

// `way` has the ball's detections from before the rim on. `gravity` is as Flight has it.
Passage passage_of(std::span<const BallDetection> way, const Hoop& hoop, double gravity);

// Of the shots at one hoop, which together show whether it has a net. None where it cannot be told.
std::vector<std::optional<ShotOutcome>> outcomes_of(std::span<const Passage> passages);

}  // namespace facespan
