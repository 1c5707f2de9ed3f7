#include "facespan/media/image_file.h"

#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <mutex>
#include <set>
#include <shared_mutex>

#include "facespan/core/atomic_file.h"
#include "facespan/core/progress.h"
#include "facespan/media/colours.h"
#include "facespan/media/exif.h"
#include "facespan/media/own_mark.h"
#include "facespan/media/photo_header.h"
#include "facespan/media/raw_photo.h"

namespace facespan {
namespace {

using vips::VImage;

// libvips has one error text for all threads, so whoever needs it must be the only reader.
std::shared_mutex photo_readers;

// EXIF orientations 5 to 8 are 1 to 4 of the transposed picture.
Image upright(Image image, int orientation) {
  if (orientation >= 5) image = image.t();
  constexpr std::array kFlipCodes{1, -1, 0};  // About the vertical axis, both, the horizontal.
  if (const int flip = (orientation - 1) % 4; flip > 0)
    cv::flip(image, image, kFlipCodes[flip - 1]);
  return image;
}

// It is the picture as the camera made it, and takes a tenth of the time of developing one.
std::optional<Image> full_size_preview(RawPhoto& raw, const Path& path) try {
  const std::string_view jpeg = raw.preview();
  const auto header =
      jpeg.starts_with("\xFF\xD8") ? open_photo({path, jpeg}, VIPS_FAIL_ON_WARNING) : std::nullopt;
  // The sensor has a margin that the camera's picture leaves out.
  if (!header || header->tags.longest_side < 0.9 * raw.tags().longest_side) return std::nullopt;
  const Image preview = from_vips(to_srgb(header->image));
  const bool is_turned = (preview.rows > preview.cols) != (raw.size().height > raw.size().width);
  return is_turned ? preview : upright(preview, raw.orientation());
} catch (const vips::VError&) {
  return std::nullopt;
}

TaggedImage decode_raw(const Encoded& photo) {
  RawPhoto raw(photo.path, photo.bytes);
  check_photo_size(photo.path, raw.size());
  const Tags tags = raw.tags();
  const int orientation = raw.orientation();
  const std::optional<Image> preview = full_size_preview(raw, photo.path);
  return {preview ? *preview : upright(raw.develop(), orientation), tags};
}

TaggedImage decode_with(const Encoded& photo, VipsFailOn strictness) {
  const std::optional<PhotoHeader> header = open_photo(photo, strictness);
  if (!header) return decode_raw(photo);
  const int orientation = vips_image_get_orientation(header->image.get_image());
  return {upright(from_vips(to_srgb(header->image)), orientation), header->tags};
}

// A JPEG that lacks only its end marker decodes without a warning once it has one.
std::optional<TaggedImage> decode_unfinished_jpeg(const Encoded& photo) try {
  const vips::VSource source = photo.source();
  const uchar* start = vips_source_sniff(source.get_source(), 2);
  if (start == nullptr || start[0] != 0xFF || start[1] != 0xD8) return std::nullopt;
  const std::string bytes = photo.bytes ? std::string(*photo.bytes) : read_file(photo.path);
  const std::string finished = bytes + "\xFF\xD9";
  return decode_with({photo.path, finished}, VIPS_FAIL_ON_WARNING);
} catch (const vips::VError&) {
  return std::nullopt;
}

// Lets harmless flaws pass.
TaggedImage decode_flawed(const Encoded& photo) {
  if (std::optional<TaggedImage> whole = decode_unfinished_jpeg(photo)) return *whole;
  vips_error_clear();
  try {
    TaggedImage image = decode_with(photo, VIPS_FAIL_ON_TRUNCATED);
    // libvips fills the missing part of a TIFF with black, and only records the error.
    if (std::strstr(vips_error_buffer(), "Read error")) throw vips::VError();
    return image;
  } catch (const vips::VError& error) {
    const std::string_view lines = error.what();
    throw PhotoError(photo.path,
                     fmt::format("it is damaged or of a kind that cannot be decoded ({})",
                                 lines.substr(0, lines.find('\n'))));
  }
}

TaggedImage decode(const Encoded& photo) {
  start_vips();
  try {
    const std::shared_lock together(photo_readers);
    return decode_with(photo, VIPS_FAIL_ON_WARNING);
  } catch (const vips::VError&) {
    const std::scoped_lock alone(photo_readers);
    return decode_flawed(photo);
  }
}

std::optional<PhotoHeader> header_of(const Path& path) {
  start_vips();
  check_photo_file(path);
  try {
    const std::shared_lock together(photo_readers);
    return open_photo({path}, VIPS_FAIL_ON_NONE);
  } catch (const vips::VError&) {
    throw PhotoError(path, "its header is damaged");
  }
}

}  // namespace

const std::set<std::string>& raw_extensions() {
  static const std::set<std::string> kExtensions{
      ".3fr", ".arw", ".cr2", ".cr3", ".crw", ".dcr", ".dng", ".erf", ".fff",
      ".iiq", ".k25", ".kdc", ".mef", ".mos", ".mrw", ".nef", ".nrw", ".orf",
      ".pef", ".raf", ".raw", ".rw2", ".rwl", ".sr2", ".srf", ".srw", ".x3f"};
  return kExtensions;
}

bool has_raw_extension(const Path& path) { return raw_extensions().contains(extension_of(path)); }

bool has_photo_extension(const Path& path) {
  static const std::set<std::string> kExtensions{
      ".jpg",  ".jpeg", ".jpe", ".jfif", ".mpo", ".png", ".heic", ".heif", ".hif",
      ".avif", ".webp", ".jxl", ".jp2",  ".j2k", ".j2c", ".jpf",  ".jpx",  ".gif",
      ".tif",  ".tiff", ".bmp", ".tga",  ".pgm", ".ppm", ".pbm",  ".pnm"};
  return kExtensions.contains(extension_of(path)) || has_raw_extension(path);
}

bool starts_as_photo(const Path& path) try {
  start_vips();
  const std::shared_lock together(photo_readers);
  return vips_foreign_find_load_source(Encoded{path}.source().get_source()) != nullptr;
} catch (const vips::VError&) {
  return false;
}

void check_photo_file(const Path& path) {
  if (access(path.c_str(), R_OK) != 0) throw PhotoError(path, std::strerror(errno));
  if (!std::filesystem::is_regular_file(path)) throw PhotoError(path, "it is not a file");
  if (std::filesystem::file_size(path) == 0) throw PhotoError(path, "the file is empty");
}

TaggedImage read_tagged_image(const Path& path) {
  check_photo_file(path);
  return decode({path});
}

Image read_image(const Path& path) { return static_cast<Image>(read_tagged_image(path)); }

Image read_image_aloud(const Path& path) {
  const TaggedImage photo = read_tagged_image(path);
  if (photo.tags.pictures > 1) note("{}: {}", path, photo.tags.flaw());
  return static_cast<Image>(photo);
}

std::string encode_image(const Image& image, std::string_view extension, int jpeg_quality) {
  start_vips();
  const Image pixels = image.isContinuous() ? image : image.clone();
  vips::VOption* options = VImage::option()->set("keep", VIPS_FOREIGN_KEEP_NONE);
  if (extension != ".png") options->set("Q", jpeg_quality);
  g_autofree void* bytes = nullptr;
  std::size_t size = 0;
  to_vips(pixels).write_to_buffer(std::string(extension).c_str(), &bytes, &size, options);
  return {static_cast<const char*>(bytes), size};
}

void write_image(const Path& path, const Image& image, const Credits& credits) {
  require_replaceable(path, kOwnMark);
  write_file(path, with_credits(with_own_mark(encode_image(image, extension_of(path))), credits));
}

TaggedImage decode_image(std::string_view bytes, const Path& name) {
  if (bytes.empty()) throw PhotoError(name, "the file is empty");
  return decode({name, bytes});
}

int orientation_of(const Path& path) {
  const std::optional<PhotoHeader> header = header_of(path);
  return header ? vips_image_get_orientation(header->image.get_image())
                : RawPhoto(path, {}).orientation();
}

Tags photo_tags(const Path& path) {
  const std::optional<PhotoHeader> header = header_of(path);
  return header ? header->tags : RawPhoto(path, {}).tags();
}

}  // namespace facespan
