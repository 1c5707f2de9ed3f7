#pragma once

#include "facespan/body/body_follower.h"

namespace facespan {

// How the tasks that follow bodies put names to them.
struct NamingOptions {
  Path gallery;  // By default the usual one, if it is there and has people.
  std::string
      person;  // To keep only the body that has this person's face; with `at`, to name that body.
  std::string at;  // "TIME,X,Y", to keep only the body that is there and then.
  std::optional<double> false_match_rate;  // Of one look at a stranger's face.
};

// Throws InputError if the options point at a spot, and these are not one video or photo.
void require_one_picture(const NamingOptions& options, std::span<const Path> files);

// Names bodies by their faces. Throws InputError if a gallery that was asked for is missing or
// empty, or lacks that person.
Naming naming_for(const NamingOptions& options);

}  // namespace facespan
