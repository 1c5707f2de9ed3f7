#pragma once

#include <string>

#include "facespan/media/image.h"

namespace facespan {

// A JPEG file of a small picture. encode_image() hands its work to threads of libvips, which takes
// ten times as long as coding such a one does.
std::string small_jpeg(const Image& picture, int quality);

}  // namespace facespan
