#include "facespan/core/advice.h"
#include "facespan/face/hide/find_masks.h"
#include "facespan/face/hide/hidden_copy.h"
#include "facespan/tasks/engine.h"
#include "facespan/tasks/recognizer.h"

namespace facespan {

Image Recognizer::blur(const Input& photo, const BlurOptions& options) {
  refuse_given({{"keep", options.hide && !options.keep.empty()}}, "is for hiding all other faces");
  const Image pixels = photo.read();
  // A box that misses the photo is likely meant in another way, and a face would stay bare.
  for (const Box& box : options.hide.value_or(options.keep)) box_within(pixels.size(), box, 1);
  const Cover cover = options.solid ? Cover::kSolid : Cover::kBlur;
  if (options.hide) return covered(pixels, *options.hide, cover);

  const std::shared_ptr<const Detector> detector = engine_->detector();
  Masks masks;
  for (const Box& box : options.keep) masks.visible.push_back({box});
  for (const Face& face : detector->find(pixels)) {
    const auto is_it = [&](const Box& box) { return overlap(box, face.box) > 0.5F; };
    if (std::ranges::none_of(options.keep, is_it)) masks.hidden.push_back(mask_of(face));
  }
  add_doubtful_masks(masks, pixels, *detector);
  return hidden_copy(pixels, masks, cover);
}

}  // namespace facespan
