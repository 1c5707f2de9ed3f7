#pragma once

#include <functional>

#include "facespan/core/files.h"
#include "facespan/media/tags.h"

namespace facespan {

// A photo at no more than the size that is needed. A JPEG or a HEIC decodes at half its size in
// about half the time.
struct ReducedPhoto {
  TaggedImage image;
  cv::Size size;      // Of the whole photo.
  int reduction = 1;  // How many of its pixels, across, one of `image` stands for.

  // A part of the photo in full, if it is reduced. Each call may cost as much as `image` did.
  std::function<Image(const cv::Rect&)> part;
};

// As read_tagged_image(). `half_will_do` is given the photo's longest side.
ReducedPhoto read_reduced(const Path& path, const std::function<bool(int)>& half_will_do);

}  // namespace facespan
