#include "facespan/face/describe/descriptors.h"

#include "facespan/pipeline/stages/list.h"

namespace facespan {
namespace {

template <class Options>
Descriptor descriptor_of(Vector (*describe)(const Image&, const Options&), Options options) {
  return {[=](const Specimen& specimen, const Networks& /*networks*/) {
    return describe(specimen.image, options);
  }};
}

Operation make_pixels(Arguments& /*arguments*/) {
  const auto describe = [](const Specimen& specimen, const Networks& /*networks*/) {
    return to_pixels(specimen.image);
  };
  return Descriptor{.describe = describe, .gives_pixels = true};
}

Operation make_hog(Arguments& arguments) {
  HogOptions options;
  arguments.number("cell", options.cell, {2, 256}, "Side of a cell, in pixels");
  arguments.number("bins", options.bins, {2, 36}, "Directions");
  return descriptor_of(hog, options);
}

Operation make_lbp(Arguments& arguments) {
  LbpOptions options;
  arguments.number("radius", options.radius, {1, 32}, "Of the ring of neighbours, in pixels");
  arguments.number("grid", options.grid, {1, 64}, "Regions along each side");
  return descriptor_of(lbp, options);
}

Operation make_gabor(Arguments& arguments) {
  GaborOptions options;
  arguments.number("scales", options.scales, {1, 8}, "Wavelengths, from four pixels up");
  arguments.number("orientations", options.orientations, {1, 16}, "Directions");
  arguments.number("grid", options.grid, {1, 64}, "Regions along each side");
  return descriptor_of(gabor, options);
}

}  // namespace

Stage pixels_stage() {
  return {"pixels", "The pixels, from 0 to 1; implied where no descriptor is named", make_pixels};
}

Stage hog_stage() { return {"hog", "Histograms of oriented gradients", make_hog}; }

Stage lbp_stage() { return {"lbp", "Histograms of local binary patterns", make_lbp}; }

Stage gabor_stage() { return {"gabor", "Responses of a bank of Gabor filters", make_gabor}; }

}  // namespace facespan
