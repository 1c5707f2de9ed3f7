#pragma once

// For this module's sources. libvips reads TGA only through ImageMagick, which garbles grey files
// with alpha.

#include "facespan/core/files.h"
#include "facespan/media/vips.h"

namespace facespan {

// The size that a TGA file declares. Throws PhotoError, with `name`, if it is no TGA file.
cv::Size tga_size(const Path& file, const Path& name);

// Grey, colour or colour-mapped, raw or run-length coded. Throws PhotoError if it is damaged.
vips::VImage read_tga(const Path& file, const Path& name);

}  // namespace facespan
