#pragma once

#include "facespan/media/image.h"

namespace facespan {

// White where a pixel has the colour of light or medium skin by daylight or by flash (Kovač, Peer
// and Solina, 2003), else black. A grey photo has none, and dark skin often has none.
Image skin_mask(const Image& photo);

// Black where the 21 x 21 patch about a pixel, as far as it lies in the photo, is at least 90 % not
// skin; else white.
Image filtered_skin_mask(const Image& mask);

}  // namespace facespan
