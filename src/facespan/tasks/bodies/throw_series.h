#pragma once

#include "facespan/sport/consistency.h"
#include "facespan/tasks/bodies/found_throw.h"

namespace facespan {

// Some throws, with how they ended and how alike they are.
struct ThrowSeries {
  std::optional<std::string> name;  // Of their player, day or class.
  std::vector<const FoundThrow*> throws;
  Consistency consistency;  // Without the joints of throws that were filmed end on.

  static ThrowSeries of(std::optional<std::string> name, std::vector<const FoundThrow*> throws);

  Index count(std::optional<ShotOutcome> result) const;
  ThrowSeries with(ShotOutcome result) const;
  std::vector<ThrowSeries> each_day() const;  // In the order of their first throws.
  std::vector<ThrowSeries> days() const;      // The same, but none if there is one.

  // "made 3 of 5 (60 %)", or "5 throws" if no result is known.
  std::string score_text() const;
};

// One for each player. The throws of nobody known count as one player's.
std::vector<ThrowSeries> shooters_of(std::span<const FoundThrow> throws);

// "a flatter release than usual: 41° against 48°"
std::string oddity_text(const Oddity& oddity);

}  // namespace facespan
