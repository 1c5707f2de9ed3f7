#pragma once

#include "facespan/core/files.h"
#include "facespan/media/image.h"

namespace facespan {

// A photo's EXIF orientation, 1 to 8, from its header. Throws PhotoError.
int orientation_of(const Path& path);

// A box in fractions of the picture as it is stored, to fractions of the upright picture, and back.
Box upright_box(Box stored, int orientation);
Box stored_box(Box upright, int orientation);

}  // namespace facespan
