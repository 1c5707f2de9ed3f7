#include "facespan/media/image_file.h"

#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <mutex>
#include <shared_mutex>

#include "facespan/core/atomic_file.h"
#include "facespan/media/own_mark.h"
#include "facespan/media/tga.h"
#include "facespan/media/vips.h"

namespace facespan {
namespace {

using vips::VImage;

constexpr std::array<std::string_view, 19> kPhotoExtensions{
    ".jpg", ".jpeg", ".jpe",  ".jfif", ".png", ".heic", ".heif", ".hif", ".avif", ".webp",
    ".gif", ".tif",  ".tiff", ".bmp",  ".tga", ".pgm",  ".ppm",  ".pbm", ".pnm"};

void check_size(const Path& path, cv::Size size) {
  if (std::int64_t{size.width} * size.height <= kMaxPhotoPixels) return;
  throw PhotoError(path, fmt::format("{} x {} pixels is past the limit of {} megapixels",
                                     size.width, size.height, kMaxPhotoPixels / 1'000'000));
}

// The oldest kind of header is 12 bytes long, and its sides are half as wide as in all later ones.
cv::Size bmp_size(const Path& path) {
  std::array<std::int32_t, 3> header{};
  std::ifstream(path, std::ios::binary)
      .seekg(14)
      .read(reinterpret_cast<char*>(header.data()), sizeof header);
  const auto [length, width, height] = header;
  if (length == 12) return {width & 0xFFFF, (width >> 16) & 0xFFFF};
  const auto side = [](double stored) {
    return cv::saturate_cast<int>(std::min(std::abs(stored), 2e9));
  };
  return {side(width), side(height)};  // A negative height means that the top row is first.
}

// A photo's file, or its bytes under a name.
struct Encoded {
  const Path& path;
  std::optional<std::string_view> bytes;
};

// The format comes from the content where it can, so a PNG named ".jpg" opens.
VImage open(const Encoded& photo, VipsFailOn strictness) {
  const Path& path = photo.path;
  const auto options = [&] {
    return VImage::option()->set("access", VIPS_ACCESS_SEQUENTIAL)->set("fail_on", strictness);
  };
  const auto checked = [&](const VImage& header) {
    check_size(path, {header.width(), header.height()});
    return header;
  };
  // A source, unlike a file name, is not searched for "[options]".
  const auto source = photo.bytes
                          ? vips::VSource::new_from_memory(photo.bytes->data(), photo.bytes->size())
                          : vips::VSource::new_from_file(path.c_str());
  if (vips_foreign_find_load_source(source.get_source())) {
    return checked(VImage::new_from_source(source, "", options()));
  }
  if (!photo.bytes && extension_of(path) == ".bmp") {
    check_size(path, bmp_size(path));  // ImageMagick decodes a file to learn its size.
    // Naming the format keeps ImageMagick from trying PDF, SVG and all else that it knows.
    return checked(VImage::magickload(("bmp:" + path.native()).c_str(), options()));
  }
  if (!photo.bytes && extension_of(path) == ".tga") {
    check_size(path, tga_size(path));
    return read_tga(path);
  }
  throw PhotoError(path,
                   "it is not a JPEG, PNG, HEIC, AVIF, WebP, GIF, TIFF, BMP, TGA or PNM photo");
}

VImage to_eight_bits(VImage image) {
  const bool gray = image.bands() <= 2;
  const auto wanted = gray ? VIPS_INTERPRETATION_B_W : VIPS_INTERPRETATION_sRGB;
  if (image.interpretation() == wanted && image.format() == VIPS_FORMAT_UCHAR &&
      image.bands() == (gray ? 1 : 3)) {
    return image;  // The steps below would only copy it.
  }
  image = image.colourspace(wanted);
  if (image.has_alpha()) image = image.flatten(VImage::option()->set("background", 255));
  return image.extract_band(0, VImage::option()->set("n", gray ? 1 : 3)).cast(VIPS_FORMAT_UCHAR);
}

// EXIF orientations 5 to 8 are 1 to 4 of the transposed picture.
Image upright(Image image, int orientation) {
  if (orientation >= 5) image = image.t();
  constexpr std::array kFlipCodes{1, -1, 0};  // About the vertical axis, both, the horizontal.
  if (const int flip = (orientation - 1) % 4; flip > 0)
    cv::flip(image, image, kFlipCodes[flip - 1]);
  return image;
}

Image decode_with(const Encoded& photo, VipsFailOn strictness) {
  const VImage source = open(photo, strictness);
  return upright(from_vips(to_eight_bits(source)), vips_image_get_orientation(source.get_image()));
}

// Lets harmless flaws pass. libvips has one error text for all threads, so no other may be reading.
Image decode_flawed(const Encoded& photo) {
  vips_error_clear();
  try {
    Image image = decode_with(photo, VIPS_FAIL_ON_TRUNCATED);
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

Image decode(const Encoded& photo) {
  start_vips();
  static std::shared_mutex readers;
  try {
    const std::shared_lock together(readers);
    return decode_with(photo, VIPS_FAIL_ON_WARNING);
  } catch (const vips::VError&) {
    const std::scoped_lock alone(readers);
    return decode_flawed(photo);
  }
}

}  // namespace

bool has_photo_extension(const Path& path) {
  return std::ranges::count(kPhotoExtensions, extension_of(path)) > 0;
}

void check_photo_file(const Path& path) {
  if (access(path.c_str(), R_OK) != 0) throw PhotoError(path, std::strerror(errno));
  if (!std::filesystem::is_regular_file(path)) throw PhotoError(path, "it is not a file");
  if (std::filesystem::file_size(path) == 0) throw PhotoError(path, "the file is empty");
}

Image read_image(const Path& path) {
  check_photo_file(path);
  return decode({path});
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

void write_image(const Path& path, const Image& image) {
  require_replaceable(path, kOwnMark);
  write_file(path, with_own_mark(encode_image(image, extension_of(path))));
}

Image decode_image(std::string_view bytes, const Path& name) {
  if (bytes.empty()) throw PhotoError(name, "the file is empty");
  return decode({name, bytes});
}

int orientation_of(const Path& path) {
  start_vips();
  check_photo_file(path);
  try {
    return vips_image_get_orientation(open({path}, VIPS_FAIL_ON_NONE).get_image());
  } catch (const vips::VError&) {
    throw PhotoError(path, "its header is damaged");
  }
}

}  // namespace facespan
