#pragma once

#include "facespan/sport/play.h"

namespace facespan {

// Where a ball left someone's raised hands.
struct Release {
  const Player* shooter = nullptr;
  Index frame = 0;                 // The last with the ball in hand.
  double time = 0;                 // Between that frame and the next.
  const Flight* flight = nullptr;  // If it was followed far enough to see it fall.
  bool is_guess = false;           // The ball was only last seen high in the hands.
  BallPath way;                    // As far as it was seen until it met something.
};

// Each once, for the player who had the ball, in order. Some are passes or tricks.
std::vector<Release> find_releases(const Play& play);

// The higher just before it; none if neither was seen.
std::optional<Side> hand_of(const Play& play, const Release& release);

// How far down in the view the shooter's feet were, before any jump.
double floor_under(const Play& play, const Release& release);

}  // namespace facespan
