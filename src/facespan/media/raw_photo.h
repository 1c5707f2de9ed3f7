#pragma once

// For this module's sources. libvips reads RAW files too, but gives no preview of over a megabyte.

#include <memory>
#include <optional>

#include "facespan/core/files.h"
#include "facespan/media/tags.h"
#include "facespan/media/tiff.h"

class LibRaw;

namespace facespan {

// A camera's RAW file, read through LibRaw.
class RawPhoto {
 public:
  // From `bytes` if there are any, which must outlive it. Throws PhotoError.
  RawPhoto(Path path, std::optional<std::string_view> bytes);
  ~RawPhoto();
  RawPhoto(const RawPhoto&) = delete;
  RawPhoto& operator=(const RawPhoto&) = delete;

  cv::Size size() const;    // As the sensor lies.
  int orientation() const;  // As in EXIF.
  Tags tags() const;

  // The largest JPEG that the camera put into it; empty if there is none.
  std::string_view preview();

  // From the sensor's values, as it lies. Throws PhotoError.
  Image develop();

 private:
  void check(int code) const;

  Path path_;
  tiff::Texts texts_;
  std::unique_ptr<LibRaw> raw_;
};

}  // namespace facespan
