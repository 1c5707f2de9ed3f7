#include "facespan/media/image_file.h"

#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <mutex>
#include <set>
#include <shared_mutex>

#include "facespan/core/atomic_file.h"
#include "facespan/core/progress.h"
#include "facespan/media/exif.h"
#include "facespan/media/own_mark.h"
#include "facespan/media/photo_formats.h"
#include "facespan/media/reduced_photo.h"

namespace facespan {
namespace {

using vips::VImage;

// libvips has one error text for all threads, so whoever needs it must be the only reader.
std::shared_mutex photo_readers;

OpenPhoto open_photo(const Encoded& photo, VipsFailOn strictness) {
  const PhotoFormat* format = format_of(photo);
  if (format == nullptr) {
    const auto names = photo_formats() | std::views::transform(&PhotoFormat::name);
    throw PhotoError(photo.path,
                     fmt::format("it is not a {} or {} photo",
                                 fmt::join(names.begin(), names.end() - 1, ", "), names.back()));
  }
  OpenPhoto open = format->open(photo, strictness);
  const auto [width, height] = open.size;
  if (std::int64_t{width} * height > kMaxPhotoPixels) {
    throw PhotoError(photo.path, fmt::format("{} x {} pixels is past the limit of {} megapixels",
                                             width, height, kMaxPhotoPixels / 1'000'000));
  }
  open.tags.longest_side = std::max(width, height);
  return open;
}

ReducedPhoto in_full(const OpenPhoto& open) {
  const Image image = open.decode();
  return {{image, open.tags}, image.size()};
}

// Without libvips' pipeline, which costs as much as the decoding of a small photo.
ReducedPhoto directly_if_possible(const OpenPhoto& open, const Path& path, int reduction) {
  const auto [width, height] = open.size;
  const cv::Size size = open.orientation >= 5 ? cv::Size(height, width) : open.size;
  const Image image = open.decode_part(reduction, {{}, reduced(size, reduction)});
  if (image.empty()) return in_full(open);
  if (reduction == 1) return {{image, open.tags}, size};
  return {
      {image, open.tags}, size, reduction, [path, decode = open.decode_part](const cv::Rect& part) {
        Image pixels = decode(1, part);
        if (pixels.empty()) throw PhotoError(path, "it changed while it was read");
        return pixels;
      }};
}

// Lets harmless flaws pass.
ReducedPhoto decode_flawed(const Encoded& photo) try {
  vips_error_clear();
  return in_full(open_photo(photo, VIPS_FAIL_ON_TRUNCATED));
} catch (const vips::VError& error) {
  const std::string_view lines = error.what();
  throw PhotoError(photo.path, fmt::format("it is damaged or of a kind that cannot be decoded ({})",
                                           lines.substr(0, lines.find('\n'))));
}

ReducedPhoto decode(const Encoded& photo, const std::function<bool(int)>& half_will_do = {}) {
  start_vips();
  try {
    const std::shared_lock together(photo_readers);
    const OpenPhoto open = open_photo(photo, VIPS_FAIL_ON_WARNING);
    if (!open.decode_part) return in_full(open);
    const bool halve = half_will_do && half_will_do(open.tags.longest_side);
    return directly_if_possible(open, photo.path, halve ? 2 : 1);
  } catch (const vips::VError&) {
    const std::scoped_lock alone(photo_readers);
    return decode_flawed(photo);
  }
}

OpenPhoto header_of(const Path& path) {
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

bool has_photo_extension(const Path& path) {
  const std::string extension = extension_of(path);
  return std::ranges::any_of(photo_formats(), [&](const PhotoFormat& format) {
    return format.extensions.contains(extension);
  });
}

bool starts_as_photo(const Path& path) try {
  start_vips();
  const std::shared_lock together(photo_readers);
  return format_of({path}) != nullptr;
} catch (const vips::VError&) {
  return false;
}

void check_photo_file(const Path& path) {
  if (access(path.c_str(), R_OK) != 0) throw PhotoError(path, std::strerror(errno));
  if (!std::filesystem::is_regular_file(path)) throw PhotoError(path, "it is not a file");
  if (std::filesystem::file_size(path) == 0) throw PhotoError(path, "the file is empty");
}

ReducedPhoto read_reduced(const Path& path, const std::function<bool(int)>& half_will_do) {
  check_photo_file(path);
  return decode({path}, half_will_do);
}

TaggedImage read_tagged_image(const Path& path) { return read_reduced(path, {}).image; }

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

std::string encode_output(const Image& image, std::string_view extension, const Credits& credits) {
  return with_credits(with_own_mark(encode_image(image, extension)), credits);
}

void write_image(const Path& path, const Image& image, const Credits& credits) {
  require_replaceable(path, kOwnMark);
  write_file(path, encode_output(image, extension_of(path), credits));
}

TaggedImage decode_image(std::string_view bytes, const Path& name) {
  if (bytes.empty()) throw PhotoError(name, "the file is empty");
  return decode({name, bytes}).image;
}

int orientation_of(const Path& path) { return header_of(path).orientation; }

Tags photo_tags(const Path& path) { return header_of(path).tags; }

}  // namespace facespan
