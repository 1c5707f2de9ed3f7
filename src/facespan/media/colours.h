#pragma once

// For this module's sources: from the values that a photo stores to those of an Image.

#include "facespan/media/vips.h"

namespace facespan {

// Eight bits of grey or sRGB, by the photo's colour profile, with transparent parts laid on white.
vips::VImage to_srgb(vips::VImage photo);

// How a photo's values are coded, by the numbers of ITU-T H.273.
struct ColourCode {
  int primaries = 0;
  int transfer = 0;

  static ColourCode in_profile(std::string_view profile);
  bool is_hdr() const { return transfer == 16 || transfer == 18; }  // PQ or HLG.
};

// An HDR photo as an ordinary one, in sRGB.
Image tone_mapped(const vips::VImage& photo, ColourCode code);

// The same as the first, for pixels in the colours of an ICC profile, which may be empty.
Image to_srgb(const Image& pixels, std::string_view profile);

}  // namespace facespan
