#pragma once

#include "facespan/core/matrix.h"

namespace facespan {

// How many axes a projection keeps.
struct Components {
  Index count = 0;  // Zero keeps every axis that there is.

  // Keeps fewer if the samples have fewer, instead of refusing. For trials on part of the rows.
  bool at_most = false;

  // How many to keep of those available. Throws InputError if they are too few.
  Index among(Index available) const;
};

}  // namespace facespan
