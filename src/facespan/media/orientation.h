#pragma once

#include "facespan/core/files.h"
#include "facespan/media/image.h"

namespace facespan {

// A box in fractions of the picture as it is stored, to fractions of the upright picture, and back.
Box upright_box(Box stored, int orientation);
Box stored_box(Box upright, int orientation);

}  // namespace facespan
