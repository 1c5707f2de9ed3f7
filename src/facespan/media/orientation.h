#pragma once

#include "facespan/core/files.h"
#include "facespan/media/image.h"

namespace facespan {

// A box in fractions of the picture as it is stored, to fractions of the upright picture, and back.
Box upright_box(Box stored, int orientation);
Box stored_box(Box upright, int orientation);

// With its sides multiplied by `factors`: from fractions to pixels, for one.
Box scaled_box(const Box& box, cv::Size2f factors);

}  // namespace facespan
