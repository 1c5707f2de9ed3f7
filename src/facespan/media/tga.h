#pragma once

// For this module's sources. libvips reads TGA only through ImageMagick, which garbles grey files
// with alpha.

#include "facespan/core/files.h"
#include "facespan/media/image.h"

namespace facespan {

// The size that a TGA file declares. Throws PhotoError, with `name`, if it is no TGA file.
cv::Size tga_size(std::string_view bytes, const Path& name);

// Grey, colour or colour-mapped, raw or run-length coded, as RGBA. Throws PhotoError if it is
// damaged.
Image read_tga(std::string_view bytes, const Path& name);

}  // namespace facespan
