#pragma once

// For this module's sources: the one table of photo formats and their decoders.

#include <functional>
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

// What a photo's header says, and the way to its pixels.
struct OpenPhoto {
  cv::Size size;        // As it is stored.
  int orientation = 1;  // As in EXIF.
  Tags tags;
  std::function<Image()> decode;  // In sRGB and upright. Call it once, while the Encoded lives.

  // The same for a part of the upright photo, shrunk `reduction` times, if the format allows. It
  // may be called at any time, and gives nothing where only decode() can cope.
  std::function<Image(int reduction, const cv::Rect& part)> decode_part;
};

inline cv::Size reduced(cv::Size size, int reduction) {
  return {cv::divUp(size.width, reduction), cv::divUp(size.height, reduction)};
}

struct PhotoFormat {
  std::string_view name;
  std::set<std::string> extensions;

  // By its content where the format allows, so a PNG named ".jpg" opens.
  std::function<bool(const Encoded&, const vips::VSource&)> recognises;

  // This and the decoding throw PhotoError or vips::VError.
  std::function<OpenPhoto(const Encoded&, VipsFailOn strictness)> open;
};

// In the order in which they are tried.
std::span<const PhotoFormat> photo_formats();

// Null if it is no photo. Throws vips::VError if it cannot be read.
const PhotoFormat* format_of(const Encoded& photo);

}  // namespace facespan
