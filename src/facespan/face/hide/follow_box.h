#pragma once

#include "facespan/face/hide/mask.h"

namespace facespan {

// Gives a mask that has only a box and a time its course and span. It follows what is in the box by
// its looks, as no detector saw a face there, forward and up to ten seconds back, until that is
// lost. Throws PhotoError.
void follow_box(const Path& video, Mask& mask);

}  // namespace facespan
