#pragma once

#include "facespan/sport/ball_paths.h"

namespace facespan {

// A ball at a player's hands.
struct Touch {
  const BallPath* path = nullptr;
  Index position = 0;  // In the path.
  const Posture* body = nullptr;

  const BallDetection& ball() const { return (*path)[position]; }
  double time() const { return ball().time; }
  std::span<const BallDetection> way_on(double until) const;  // From this one on.
};

// A stretch in which one player has a ball, in their hands or bouncing beside them.
struct Possession {
  const Player* player = nullptr;
  std::vector<Touch> touches;   // In order; never empty.
  std::vector<double> bounces;  // The times of the dribbles.

  TimeSpan span() const;
};

// In the order in which they begin. They point into `players` and `paths`.
std::vector<Possession> find_possessions(std::span<const Player> players,
                                         std::span<const BallPath> paths, double speed);

// The player's touches within that time, in order.
std::vector<Touch> touches_of(const Player& player, std::span<const Possession> possessions,
                              TimeSpan span);

}  // namespace facespan
