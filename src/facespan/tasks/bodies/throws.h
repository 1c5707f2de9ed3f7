#pragma once

#include "facespan/body/consistency.h"
#include "facespan/media/passed_over.h"
#include "facespan/tasks/bodies/naming.h"
#include "facespan/tasks/bodies/throw_finder.h"

namespace facespan {

struct ThrowsOptions {
  NamingOptions naming;
  Path actions;  // A model of actions. A throw then counts only while its timeline says `action`.
  std::string action = "shooting";
  Path model;  // A model of `throw`, to judge each.
  Path save;   // A new folder for each throw's keypoints, and kOutcomesSheet.
  bool fingers = true;
};

// It lists the throws with their measures and an empty column for the results. Filled in, it is a
// set to train on.
inline const Path kOutcomesSheet = "outcomes.csv";

struct Throws {
  std::vector<FoundThrow> throws;
  std::vector<Skipped> skipped;
  PassedOver passed_over;
};

// `nothing` says why a file has no throws.
using OnThrows = std::function<void(const Path& file, std::span<const FoundThrow> throws,
                                    const std::string& nothing)>;

// In videos, files of keypoints, and folders of them.
Throws find_throws(const std::vector<Path>& inputs, const ThrowsOptions& options,
                   const OnThrows& on_file = {});

// "game.mp4 at 0:12.3"
std::string title_of(const FoundThrow& found);

// The throws of one name, or all those of nobody known.
struct Shooter {
  std::optional<std::string> name;
  std::vector<const FoundThrow*> throws;
  Consistency consistency;

  static Shooter of(std::optional<std::string> name, std::vector<const FoundThrow*> throws);
};

std::vector<Shooter> shooters_of(std::span<const FoundThrow> throws);

}  // namespace facespan
