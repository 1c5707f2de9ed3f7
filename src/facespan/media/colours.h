#pragma once

// For this module's sources: from the values that a photo stores to those of an Image.

#include "facespan/media/vips.h"

namespace facespan {

// Eight bits of grey or sRGB, by the photo's colour profile, with transparent parts laid on white.
vips::VImage to_srgb(vips::VImage photo);

}  // namespace facespan
