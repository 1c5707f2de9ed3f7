#include "photos.h"

#include "facespan/core/error.h"

namespace facespan::python {

Input input_of(const Photo& photo) {
  if (const Path* path = std::get_if<Path>(&photo)) return *path;
  const auto& pixels = std::get<Pixels>(photo);
  if (pixels.size() == 0) throw InputError("the image has no pixels");
  return Image(static_cast<int>(pixels.shape(0)), static_cast<int>(pixels.shape(1)),
               CV_8UC(static_cast<int>(pixels.shape(2))), const_cast<std::uint8_t*>(pixels.data()));
}

Inputs inputs_of(const std::vector<Photo>& photos) {
  Inputs inputs;
  std::ranges::transform(photos, std::back_inserter(inputs), input_of);
  return inputs;
}

Json placed(Json document, Index input) {
  document["input"] = input;
  if (document["path"].get_ref<const std::string&>().empty()) document["path"] = nullptr;
  return document;
}

}  // namespace facespan::python
