#pragma once

#include "facespan/body/body_follower.h"

namespace facespan {

// How the tasks that follow bodies put names to them.
struct NamingOptions {
  Path gallery;        // By default the usual one, if it is there and has people.
  std::string person;  // To keep only the body that has this person's face.
  std::optional<double> false_match_rate;  // Of one look at a stranger's face.
};

// Names bodies by their faces. Throws InputError if a gallery that was asked for is missing or
// empty, or lacks that person.
Naming naming_for(const NamingOptions& options);

}  // namespace facespan
