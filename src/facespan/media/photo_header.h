#pragma once

// For this module's sources: opening a photo, short of decoding it.

#include <optional>

#include "facespan/media/image_file.h"
#include "facespan/media/vips.h"

namespace facespan {

// A photo's file, or its bytes under a name.
struct Encoded {
  const Path& path;
  std::optional<std::string_view> bytes;

  vips::VSource source() const;
};

struct PhotoHeader {
  vips::VImage image;  // Its pixels are decoded when they are asked for, once and from the top.
  Tags tags;
};

// The format comes from the content where it can, so a PNG named ".jpg" opens. Nothing if it is a
// camera's RAW file. Throws PhotoError or vips::VError.
std::optional<PhotoHeader> open_photo(const Encoded& photo, VipsFailOn strictness);

// Throws PhotoError past kMaxPhotoPixels.
void check_photo_size(const Path& path, cv::Size size);

}  // namespace facespan
