#pragma once

// For this module's sources: the bridge between Image and libvips.

#define VIPS_DISABLE_COMPAT  // Its old aliases are macros, and one would rename cv::Rect.
#include <vips/vips8>

#include "facespan/media/image.h"

namespace facespan {

// Starts libvips, once.
void start_vips();

// Computes an 8-bit libvips image into memory of our own.
Image from_vips(const vips::VImage& source);

// Empty if the image has no such field.
std::string_view blob_of(const vips::VImage& image, const char* name);

// A view of `image`, which must be continuous and outlive it.
vips::VImage to_vips(const Image& image);

}  // namespace facespan
