#pragma once

#include "facespan/sport/flight.h"
#include "facespan/sport/players.h"

namespace facespan {

constexpr double kFastestBall = 110;  // Radii a second, as in a hard pass.

// One ball through time: held, bouncing or in the air. It may be hidden for a few frames.
using BallPath = std::vector<BallDetection>;

// The share of its confidence that a ball keeps where it lies on that body. Heads, bare shoulders
// and shoes are what the detector mistakes most.
float credit_on(const Posture& body, const Disc& ball);

// With less confidence in such balls, and without those that stay put while nobody is near, such as
// lamps, signs and spare balls.
Scene without_lookalikes(Scene scene, std::span<const Player> players);

// With less confidence in the balls whose colour is not that of this video's, as it was in the air.
Scene with_learnt_ball(Scene scene, std::span<const Flight> flights);

// The chains of likely balls that move as one could, the likeliest ball's first. `speed` is
// the video's.
std::vector<BallPath> find_paths(Scene scene, double speed);

// The likeliest such chain that goes on from the end of `way`, for up to so many seconds of life.
BallPath path_after(const Scene& scene, std::span<const BallDetection> way, double seconds,
                    double speed);

}  // namespace facespan
