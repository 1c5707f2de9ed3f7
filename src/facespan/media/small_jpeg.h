#pragma once

#include <string>
#include <string_view>

#include "facespan/media/image.h"

namespace facespan {

// A JPEG file of a small picture. encode_image() hands its work to threads of libvips, which takes
// ten times as long as coding such a one does.
std::string small_jpeg(const Image& picture, int quality);

// A `part` of a JPEG that is shrunk `reduction` times, as it is stored. libvips would decode all
// that lies above and beside it. Empty if the file has any flaw, or is neither grey nor RGB.
Image jpeg_part(std::string_view file, int reduction, const cv::Rect& part);

}  // namespace facespan
