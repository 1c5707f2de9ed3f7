#pragma once

#include <string_view>

#include "facespan/media/image_file.h"

namespace facespan {

// As read_image(), from a file's bytes. BMP and TGA, which are known by their names, are not read.
// `name` is what an error calls it.
Image decode_image(std::string_view bytes, const Path& name = "a photo");

}  // namespace facespan
