#pragma once

#include <string>
#include <string_view>

#include "facespan/pipeline/pixels.h"

namespace facespan {

std::string data_uri(std::string_view media_type, std::string_view bytes);

// As data URIs, shrunk if they are large.
std::string picture_of(const Image& image);
std::string picture_of(VectorView pixels, ImageShape shape);

// Of weights on pixels: zero is middle grey, and the strongest weights are black and white.
std::string picture_of_weights(VectorView weights, ImageShape shape);

}  // namespace facespan
