#pragma once

#include "facespan/media/passed_over.h"
#include "facespan/tasks/bodies/naming.h"
#include "facespan/tasks/input.h"

namespace facespan {

struct PoseOptions {
  NamingOptions naming;
  Path csv;               // A table with a row for each person in each frame.
  Path annotate;          // A folder for copies with masks, bones, names and angles.
  bool in_space = false;  // Angles from estimated depths, and not as the camera sees them.
  bool fingers = true;
};

// The people of one photo or video.
struct Posed {
  Path path;
  std::optional<Footage> footage;
  std::string error;   // If it has none.
  std::string nobody;  // What to say if it has no people.
};

// Follows each person's body. The results come in the order of the inputs.
PassedOver pose(const Inputs& inputs, const PoseOptions& options,
                const std::function<void(const Posed&)>& take);

}  // namespace facespan
