#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>

#include "facespan/core/error.h"
#include "facespan/core/files.h"
#include "facespan/media/image.h"
#include "facespan/media/tags.h"

namespace facespan {

// Above the 200 megapixels of the largest phone and medium-format sensors.
constexpr std::int64_t kMaxPhotoPixels = 250'000'000;

// One photo cannot be used. A batch names it with its cause and goes on.
class PhotoError : public InputError {
 public:
  PhotoError(const Path& path, std::string cause)
      : InputError("{}: {}", path, cause), cause_(std::move(cause)) {}

  const std::string& cause() const { return cause_; }

 private:
  std::string cause_;
};

// Whether the name ends as a photo's does, in any letter case.
bool has_photo_extension(const Path& path);
bool has_raw_extension(const Path& path);  // As a camera's RAW file's, which is a photo too.
const std::set<std::string>& raw_extensions();

// Whether its first bytes are those of a photo. A HEIC file also starts as a video does.
bool starts_as_photo(const Path& path);

// Throws PhotoError unless `path` is an ordinary file that can be read and is not empty.
void check_photo_file(const Path& path);

// Reads JPEG, PNG, HEIC, AVIF, WebP, JPEG XL, JPEG 2000, GIF, TIFF, BMP, TGA, PNM or camera RAW, in
// sRGB, turned upright, with transparent parts laid on white. Throws PhotoError if the file is
// anything else, is damaged or has more than kMaxPhotoPixels, which is known from its header.
Image read_image(const Path& path);
TaggedImage read_tagged_image(const Path& path);
Image read_image_aloud(const Path& path);  // With a note if it has further pages or frames.

// As read_image(), from a file's bytes. TGA and RAW are known by the extension of `name`.
// `name` is what an error calls it.
TaggedImage decode_image(std::string_view bytes, const Path& name = "a photo");

// A photo's EXIF orientation, 1 to 8, from its header. Throws PhotoError.
int orientation_of(const Path& path);

Tags photo_tags(const Path& path);  // From its header. Throws PhotoError.

// The bytes of a ".png" or ".jpg" file, which hold the pixels and no metadata.
std::string encode_image(const Image& image, std::string_view extension, int jpeg_quality = 92);

// The same with the credits, and the comment that marks it as facespan's. A file gets the format of
// its extension.
std::string encode_output(const Image& image, std::string_view extension, const Credits& credits);
void write_image(const Path& path, const Image& image, const Credits& credits = {});

}  // namespace facespan
