#pragma once

// For this module's sources: BMP and TGA, which libvips reads only through ImageMagick. That
// garbles grey TGA files with alpha, and would also open PDF, SVG and much else.

#include <functional>

#include "facespan/core/files.h"
#include "facespan/media/vips.h"

namespace facespan {

// `format` is "bmp" or "tga". `check_size` is called before any pixel is decoded, and may throw.
// Throws PhotoError if the file is damaged.
vips::VImage read_with_pixbuf(const Path& path, const std::string& format,
                              const std::function<void(int width, int height)>& check_size);

}  // namespace facespan
