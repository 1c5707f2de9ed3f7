#pragma once

#include "facespan/media/image.h"

namespace facespan {

// Whether most of the photo is so near black that a detector sees little there.
bool is_dark(const Image& photo);

// Whether it is grey nearly all over, as old photos and the pictures of night cameras are.
bool is_colourless(const Image& photo);

Image skin_tinted(const Image& photo);  // Like a sepia print.

// Shrunk to a third by averaging, which melts a printer's dots into tones.
Image descreened(const Image& photo);

// With its shadows stretched over all levels. What is lighter than they are becomes white.
Image brightened(const Image& photo);

// With its levels of brightness spread evenly from black to white, all channels by one curve.
Image evenly_lit(const Image& photo);

}  // namespace facespan
