#pragma once

#include "facespan/core/matrix.h"
#include "facespan/media/image.h"

// Classical descriptions of an image's grey levels. Each has unit length (or is zero, for a flat
// image), so that joined ones weigh the same. All throw InputError for options that are out of
// range or too large for the image.

namespace facespan {

struct HogOptions {
  int cell = 8;  // Side of a cell, in pixels.
  int bins = 9;  // Directions, over half a turn.
};

// Histograms of oriented gradients, normalised over blocks of 2 x 2 cells (Dalal and Triggs, 2005).
Vector hog(const Image& image, const HogOptions& options = {});

struct LbpOptions {
  int radius = 2;  // Of the ring of eight neighbours, in pixels.
  int grid = 4;    // The image is cut into grid x grid regions.
};

// Square roots of the histograms of uniform local binary patterns (Ahonen, Hadid and Pietikäinen,
// 2006): 59 values a region. The roots make Euclidean distance act as Hellinger's.
Vector lbp(const Image& image, const LbpOptions& options = {});

struct GaborOptions {
  int scales = 5;  // The shortest wave is four pixels long, and each next one √2 times longer.
  int orientations = 8;
  int grid = 8;  // Each filter's response is averaged over grid x grid regions.
};

// Square roots of the magnitudes of a bank of Gabor filters (Liu and Wechsler, 2002).
Vector gabor(const Image& image, const GaborOptions& options = {});

}  // namespace facespan
