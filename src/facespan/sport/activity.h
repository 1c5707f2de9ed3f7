#pragma once

#include "facespan/sport/play.h"

namespace facespan {

enum class Deed { kShooting, kDribbling, kHolding, kPassing, kDefending, kOther };
constexpr std::array kDeeds{Deed::kShooting, Deed::kDribbling, Deed::kHolding,
                            Deed::kPassing,  Deed::kDefending, Deed::kOther};
std::string name_of(Deed deed);  // "shooting"

// A stretch of time in which a player does one thing.
struct Stretch {
  Deed deed = Deed::kOther;
  TimeSpan span;
  bool is_running = false;

  std::string text() const;  // "dribbling, running"
};

// What one player does, by who has the ball and how their body moves. Nothing is trained for it.
struct Activity {
  static Activity of(const Play& play, const Player& player);

  std::vector<Stretch> timeline;  // In order. It has gaps where they are out of sight.
  std::vector<double> dribbles;   // The times of the bounces,
  std::vector<double> passes;     // and those at which the ball left the hands.

  double seconds_of(Deed deed) const;
  double seconds_running() const;
};

}  // namespace facespan
