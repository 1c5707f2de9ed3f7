#pragma once

// For this module's sources. libvips reads BMP only through ImageMagick, which brings GPL code.

#include "facespan/core/files.h"
#include "facespan/media/image.h"

namespace facespan {

bool starts_as_bmp(std::string_view bytes);

cv::Size bmp_size(std::string_view bytes, const Path& name);  // Of one that starts so.

// In RGBA. Throws PhotoError, with `name`, if it is damaged.
Image read_bmp(std::string_view bytes, const Path& name);

}  // namespace facespan
