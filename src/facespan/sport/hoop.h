#pragma once

#include "facespan/sport/flight.h"
#include "facespan/sport/outcome.h"

namespace facespan {

// The rim, in a view.
struct Hoop {
  cv::Point2f centre;
  float radius = 0;

  // Of a box around the rim. One that is too high for that holds the net as well.
  static Hoop in(const Box& box);
  Box box() const;
};

// Where the ball went after a flight, through its bounces, until it fell well below where the
// flight ended or was lost.
std::vector<BallDetection> way_after(const Scene& scene, const Flight& flight);

// Where most of the flights of one view were stopped in the air. None if no ball was seen to be.
std::optional<Hoop> find_hoop(const Scene& scene, std::span<const Flight* const> flights);

// How close the flight came to the rim, or was going to, in the ball's radii.
double closest_approach(const Flight& flight, const Hoop& hoop);

// When the ball comes down to the rim's height; NaN if it is never above it.
double entry_time(const Flight& flight, const Hoop& hoop);

// How a ball went past the rim. From one camera, one that falls in front of the net or behind it
// looks as if it were in it, but only the net slows a ball down.
enum class Passage {
  kHidden,
  kOutside,
  kSlowedInNet,
  kStraightThrough,  // Through the middle, and not slowed.
  kBouncedThrough,   // The same after a bounce.
};

// `way` has all of the ball's detections from the release on.
Passage passage_of(const Flight& flight, std::span<const BallDetection> way, const Hoop& hoop);

// `has_net` says whether any ball was slowed in this hoop. None if it cannot be told.
std::optional<ShotOutcome> outcome_of(Passage passage, bool has_net);

}  // namespace facespan
