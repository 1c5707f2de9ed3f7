#pragma once

// For this module's sources: from the values that a photo stores to those of an Image.

#include "facespan/media/vips.h"

namespace facespan {

// Eight bits of grey or sRGB, by the photo's colour profile, with transparent parts laid on white.
vips::VImage to_srgb(vips::VImage photo);

// The same for pixels in the colours of an ICC profile, which may be empty.
Image to_srgb(const Image& pixels, std::string_view profile);

}  // namespace facespan
