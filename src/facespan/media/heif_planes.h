#pragma once

// For this module's sources.

#include <libheif/heif.h>

#include <memory>
#include <optional>
#include <string>

#include "facespan/media/image.h"

namespace facespan {

// A HEIC photo as phones code it: eight bits of luma in their full range, and two planes of chroma
// at half the size. Converting those here is several times quicker than in libheif, and need not be
// done for the whole photo.
class HeifPlanes {
 public:
  // Upright. Nothing for a photo of another kind, or one that is damaged.
  static std::optional<HeifPlanes> decode(const heif_image_handle& photo);

  // A part in RGB, of the photo shrunk once or twice. In full it is what libheif gives, to the bit,
  // so that the hashes of pixels in galleries still hold.
  Image part(int reduction, const cv::Rect& part) const;

  std::string hash() const;

 private:
  std::shared_ptr<const heif_image> owner_;
  Image luma_;
  Image blue_;
  Image red_;
  cv::Vec4i weights_;  // In 256ths: of the red in R and in G, and of the blue in G and in B.
};

}  // namespace facespan
