#pragma once

#include <optional>
#include <string>

namespace facespan {

enum class ShotOutcome { kMade, kMissed };

inline std::string name_of(ShotOutcome outcome) {
  return outcome == ShotOutcome::kMade ? "made" : "missed";
}

}  // namespace facespan
