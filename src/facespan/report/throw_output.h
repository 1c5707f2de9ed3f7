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

// Throws InputError unless `folder` is new or empty, so that no outcomes that were typed in are
// lost.
void check_shots_folder(const Path& folder);

// A file of keypoints for each shot, and outcomes.csv, which lists them with their measures and an
// empty column for the results. Filled in, it is a set to train on. Returns its path.
Path save_shots(std::span<const Shot> shots, const Path& folder);

// A shooter's part of that document.
Json shooter_json(const Shooter& shooter);

}  // namespace facespan
