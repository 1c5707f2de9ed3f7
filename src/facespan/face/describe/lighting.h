#pragma once

// Ways to make photos alike that were lit differently. Each gives a grey image.

#include "facespan/media/image.h"

namespace facespan {

// Spreads the grey levels evenly from black to white.
Image equalized(const Image& image);

struct IlluminationOptions {
  double gamma = 0.2;  // Brightens the shadows.

  // Keeps the detail between these two blurs, in pixels: shading is coarser, and noise finer.
  double inner = 1;
  double outer = 2;

  void validate() const;
};

// Removes shading and evens out contrast (Tan and Triggs, 2010). Mid-grey stands for no detail.
Image without_illumination(const Image& image, const IlluminationOptions& options = {});

}  // namespace facespan
