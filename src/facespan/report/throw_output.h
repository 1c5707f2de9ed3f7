#pragma once

#include "facespan/core/json.h"
#include "facespan/tasks/bodies/throws.h"

namespace facespan {

// The document of `throws`.
Json throws_json(const Throws& all);

// Parts of that document.
Json outcome_json(std::optional<ShotOutcome> outcome);
Json shooter_json(const ThrowSeries& shooter);

}  // namespace facespan
