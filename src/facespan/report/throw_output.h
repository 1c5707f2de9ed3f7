#pragma once

#include "facespan/body/consistency.h"
#include "facespan/core/json.h"
#include "facespan/pipeline/shots.h"

namespace facespan {

// "game.mp4 at 0:12.3"
std::string title_of(const Shot& shot);

// The throws of one name, or all those of nobody known.
struct Shooter {
  std::optional<std::string> name;
  std::vector<const Shot*> shots;
  Consistency consistency;

  static Shooter of(std::optional<std::string> name, std::vector<const Shot*> shots);
};

std::vector<Shooter> shooters_of(std::span<const Shot> shots);

// The document of `throws`.
Json throws_json(std::span<const Shot> shots, std::span<const Skipped> skipped);

inline const Path kOutcomesSheet = "outcomes.csv";

// A file of keypoints for each shot, and kOutcomesSheet, which lists them with their measures and
// an empty column for the results. Filled in, it is a set to train on.
void save_shots(std::span<const Shot> shots, const Path& folder);

// A shooter's part of that document.
Json shooter_json(const Shooter& shooter);

}  // namespace facespan
