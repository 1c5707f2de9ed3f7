#include "facespan/face/describe/lighting.h"
#include "facespan/pipeline/stages/list.h"

namespace facespan {
namespace {

Filter filter_of(const std::function<Image(const Image&)>& change) {
  return {[=](const Specimen& specimen, const Networks& /*networks*/) {
    return Specimen{change(specimen.image), specimen.photo, specimen.face};
  }};
}

Filter lighting_filter_of(const std::function<Image(const Image&)>& change) {
  return {.apply = filter_of(change).apply, .mixes_halves = true};
}

Operation make_resize(Arguments& arguments) {
  int width = 64;
  std::optional<int> height;
  arguments.number("width", width, {1, 1000}, "In pixels");
  arguments.number("height", height, {1, 1000}, "In pixels; unset, the same as the width");
  const cv::Size size(width, height.value_or(width));
  return filter_of([=](const Image& image) { return resized(image, size); });
}

Operation make_illumination(Arguments& arguments) {
  IlluminationOptions options;
  arguments.number("gamma", options.gamma, {0.01, 1}, "Power that brightens the shadows");
  arguments.number("inner", options.inner, {0.1, 20}, "Blur below which detail is noise");
  arguments.number("outer", options.outer, {0.2, 50}, "Blur above which detail is shading");
  options.validate();
  return lighting_filter_of(
      [=](const Image& image) { return without_illumination(image, options); });
}

}  // namespace

Stage gray_stage() {
  return {"gray", "Drops the colour", [](Arguments& /*arguments*/) { return filter_of(to_gray); }};
}

Stage resize_stage() { return {"resize", "Stretches each image to one size", make_resize}; }

Stage equalize_stage() {
  return {"equalize", "Turns it grey and spreads its levels evenly",
          [](Arguments& /*arguments*/) { return lighting_filter_of(equalized); }};
}

Stage illumination_stage() {
  return {"illumination", "Turns it grey and removes shading (Tan-Triggs)", make_illumination};
}

}  // namespace facespan
