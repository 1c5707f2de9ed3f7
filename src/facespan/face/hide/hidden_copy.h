#pragma once

#include "facespan/face/hide/mask.h"
#include "facespan/media/drawing.h"

namespace facespan {

// A copy of a photo, or of a video's frame that is `shown` then. A doubtful mask never covers a
// visible face.
Image hidden_copy(const Image& picture, const Masks& masks, Cover cover, TimeSpan shown = {});

}  // namespace facespan
