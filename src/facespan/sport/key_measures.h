#pragma once

#include <array>
#include <string_view>

#include "facespan/sport/throws.h"

namespace facespan {

// One of the few measures that a coach works with, in a coach's words.
struct KeyMeasure {
  std::string_view name;  // As throw_measures() has it.
  std::string_view label;
  std::string_view meaning;
  std::string_view less;  // How a throw with a low value is,
  std::string_view more;  // and one with a high value.
  double slight = 0;      // A difference that the eye, or the method, would hardly notice.

  Index position() const { return position_of_measure(name); }
  std::string text(double value) const { return throw_measures()[position()].text(value); }

  // For a standard deviation. It is a rule of thumb, and no norm of the sport.
  std::string_view steadiness(double deviation) const {
    return deviation <= slight ? "steady" : deviation <= 2 * slight ? "fairly steady" : "varies";
  }
};

constexpr auto kKeyMeasures = std::to_array<KeyMeasure>({
    {"knee_at_dip", "Knee at the dip", "The knee's angle at its deepest. A straight leg is 180°.",
     "a deeper dip", "straighter legs", 6},
    {"elbow_at_set", "Elbow at the set", "The elbow's angle at its tightest, before the push.",
     "a tighter elbow", "a more open elbow", 6},
    {"dip_to_release", "Dip to release", "The time from the deepest bend until the ball leaves.",
     "a quicker shot", "a slower shot", 0.06},
    {"release_height", "Release height", "How high above the floor the ball leaves the hand.",
     "a lower release", "a higher release", 0.08},
    {"release_angle", "Release angle", "How steeply the ball goes up. Level is 0°.",
     "a flatter release", "a steeper release", 2.5},
    {"arc_height", "Arc", "How far the ball rises above the release.", "a lower arc",
     "a higher arc", 0.12},
    {"entry_angle", "Entry angle",
     "How steeply the ball comes down. The steeper, the wider the rim is to it.", "a flatter entry",
     "a steeper entry", 2.5},
});

// Null if that one of throw_measures() is none.
inline const KeyMeasure* key_measure_at(Index position) {
  const auto* found =
      std::ranges::find(kKeyMeasures, throw_measures()[position].name, &KeyMeasure::name);
  return found == kKeyMeasures.end() ? nullptr : found;
}

}  // namespace facespan
