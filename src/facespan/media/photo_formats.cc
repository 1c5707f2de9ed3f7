#include "facespan/media/photo_formats.h"

#include <array>
#include <sstream>

#include "facespan/core/hash.h"
#include "facespan/media/bmp.h"
#include "facespan/media/colours.h"
#include "facespan/media/exif.h"
#include "facespan/media/heif_planes.h"
#include "facespan/media/metadata/containers.h"
#include "facespan/media/raw_photo.h"
#include "facespan/media/small_jpeg.h"
#include "facespan/media/tga.h"

namespace facespan {
namespace {

using vips::VImage;
using vips::VSource;

// EXIF orientations 5 to 8 are 1 to 4 of the transposed picture.
Image upright(Image image, int orientation) {
  if (orientation >= 5) image = image.t();
  constexpr std::array kFlipCodes{1, -1, 0};  // About the vertical axis, both, the horizontal.
  if (const int flip = (orientation - 1) % 4; flip > 0)
    cv::flip(image, image, kFlipCodes[flip - 1]);
  return image;
}

// Where a part of the upright() picture lies in the stored one, which has that size.
cv::Rect as_stored(cv::Rect part, cv::Size size, int orientation) {
  const bool is_transposed = orientation >= 5;
  if (is_transposed) std::swap(size.width, size.height);
  const int flip = (orientation - 1) % 4;
  if (flip == 1 || flip == 2) part.x = size.width - part.br().x;
  if (flip >= 2) part.y = size.height - part.br().y;
  return is_transposed ? cv::Rect(part.y, part.x, part.height, part.width) : part;
}

// A large file is mapped, so only the parts that are looked at are read.
std::string_view bytes_of(const VSource& source) {
  std::size_t size = 0;
  const void* bytes = vips_source_map(source.get_source(), &size);
  if (bytes == nullptr) throw vips::VError();
  return {static_cast<const char*>(bytes), size};
}

// A mapping would end the process if the file were cut short or unplugged meanwhile.
std::string copy_of(const VSource& source) {
  constexpr std::int64_t kMostBytes = 1'000'000'000;
  std::string bytes(
      std::clamp<std::int64_t>(vips_source_length(source.get_source()), 0, kMostBytes), '\0');
  for (std::size_t done = 0; done < bytes.size();) {
    const auto count = vips_source_read(source.get_source(), &bytes[done], bytes.size() - done);
    if (count <= 0) throw vips::VError("the file ends too soon");
    done += count;
  }
  return bytes;
}

// Its pixels are decoded when they are asked for, once and from the top.
VImage load(const char* loader, const Encoded& photo, VipsFailOn strictness,
            vips::VOption* options = VImage::option()) {
  VImage image;
  options->set("access", VIPS_ACCESS_SEQUENTIAL)->set("fail_on", strictness);
  VImage::call(loader, options->set("source", photo.source())->set("out", &image));
  return image;
}

tiff::Directory exif_of(const VImage& image) {
  std::string_view exif = blob_of(image, VIPS_META_EXIF_NAME);
  // Containers put a name, a JPEG's marker or padding before it.
  using namespace std::string_view_literals;
  exif.remove_prefix(std::min({exif.find("II*\0"sv), exif.find("MM\0*"sv), exif.size()}));
  return tiff::Directory::first_in(exif);
}

OpenPhoto opened(const VImage& image, const tiff::Directory& exif, int pictures,
                 ColourCode code = {}) {
  if (code.transfer == 0) code = ColourCode::in_profile(blob_of(image, VIPS_META_ICC_NAME));
  const int orientation = vips_image_get_orientation(image.get_image());
  Tags tags = tags_from(exif_texts(exif), blob_of(image, VIPS_META_XMP_NAME));
  tags.pictures = pictures;
  return {{image.width(), image.height()}, orientation, tags, [=] {
            return upright(code.is_hdr() ? tone_mapped(image, code) : from_vips(to_srgb(image)),
                           orientation);
          }};
}

OpenPhoto opened(const VImage& image) {
  return opened(image, exif_of(image), vips_image_get_n_pages(image.get_image()));
}

// A JPEG that lacks only its end marker decodes without a warning once it has one.
std::optional<Image> decode_unfinished_jpeg(const Encoded& photo) try {
  const std::string finished = std::string(bytes_of(photo.source())) + "\xFF\xD9";
  return opened(load("jpegload_source", {photo.path, finished}, VIPS_FAIL_ON_WARNING)).decode();
} catch (const vips::VError&) {
  vips_error_clear();
  return std::nullopt;
}

OpenPhoto open_jpeg(const Encoded& photo, VipsFailOn strictness) {
  const VImage image = load("jpegload_source", photo, strictness);
  OpenPhoto jpeg = opened(image);
  if (strictness == VIPS_FAIL_ON_NONE) return jpeg;  // Only its header is wanted.
  const auto file = std::make_shared<const std::string>(copy_of(photo.source()));
  jpeg.tags.coded_key = [file, orientation = jpeg.orientation] {
    return fmt::format("jpeg{}-{}", orientation, sha256(metadata::coded_picture_of_jpeg(*file)));
  };
  jpeg.decode_part = [file, size = jpeg.size, orientation = jpeg.orientation,
                      profile = std::string(blob_of(image, VIPS_META_ICC_NAME))](
                         int reduction, const cv::Rect& part) {
    const Image pixels =
        jpeg_part(*file, reduction, as_stored(part, reduced(size, reduction), orientation));
    return pixels.empty() ? pixels : upright(to_srgb(pixels, profile), orientation);
  };
  if (strictness == VIPS_FAIL_ON_WARNING) return jpeg;
  jpeg.decode = [photo, as_it_is = jpeg.decode] {
    const std::optional<Image> finished = decode_unfinished_jpeg(photo);
    return finished ? *finished : as_it_is();
  };
  return jpeg;
}

// libvips knows neither animated PNGs nor HDR ones, which say so in chunks before their pixels.
OpenPhoto open_png(const Encoded& photo, VipsFailOn strictness) {
  const VImage image = load("pngload_source", photo, strictness);
  const VSource mapped = photo.source();
  const std::string_view png = bytes_of(mapped);
  const auto number_at = [&](std::size_t place) {
    std::uint32_t number = 0;
    for (const char byte : png.substr(place, 4)) number = number << 8U | static_cast<uchar>(byte);
    return number;
  };
  int frames = 1;
  ColourCode code;
  for (std::size_t chunk = 8; chunk + 12 < png.size(); chunk += 12UL + number_at(chunk)) {
    const std::string_view type = png.substr(chunk + 4, 4);
    if (type == "acTL") frames = cv::saturate_cast<int>(number_at(chunk + 8));
    if (type == "cICP") code = {png[chunk + 8], png[chunk + 9]};
    if (type == "IDAT") break;
  }
  return opened(image, exif_of(image), frames, code);
}

// Null if it has none. It reads from `file`, which must outlive it.
std::shared_ptr<const heif_image_handle> main_picture_of(std::string_view file) {
  const std::unique_ptr<heif_context, decltype(&heif_context_free)> context(heif_context_alloc(),
                                                                            heif_context_free);
  heif_image_handle* main = nullptr;
  if (heif_context_read_from_memory_without_copy(context.get(), file.data(), file.size(), nullptr)
              .code != heif_error_Ok ||
      heif_context_get_primary_image_handle(context.get(), &main).code != heif_error_Ok)
    return nullptr;
  return {main, heif_image_handle_release};
}

// libvips does not pass it on.
ColourCode colour_code_of(const heif_image_handle& picture) {
  heif_color_profile_nclx* colours = nullptr;
  heif_image_handle_get_nclx_color_profile(&picture, &colours);
  if (colours == nullptr) return {};
  const ColourCode code{colours->color_primaries, colours->transfer_characteristics};
  heif_nclx_color_profile_free(colours);
  return code;
}

OpenPhoto open_heif(const Encoded& photo, VipsFailOn strictness) {
  const VImage image = load("heifload_source", photo, strictness);
  const std::string file = copy_of(photo.source());
  const std::shared_ptr<const heif_image_handle> main = main_picture_of(file);
  const ColourCode code = main ? colour_code_of(*main) : ColourCode();
  OpenPhoto heif = opened(image, exif_of(image), vips_image_get_n_pages(image.get_image()), code);

  const std::string profile(blob_of(image, VIPS_META_ICC_NAME));
  if (strictness != VIPS_FAIL_ON_WARNING || !main || heif.orientation != 1 || code.is_hdr() ||
      ColourCode::in_profile(profile).is_hdr() ||
      std::int64_t{image.width()} * image.height() > kMaxPhotoPixels)
    return heif;
  const std::optional<HeifPlanes> planes = HeifPlanes::decode(*main);
  if (!planes) return heif;
  heif.tags.coded_key = [planes, width = image.width()] {
    return fmt::format("heif{}-{}", width, planes->hash());
  };
  heif.decode_part = [=](int reduction, const cv::Rect& part) {
    return to_srgb(planes->part(reduction, part), profile);
  };
  return heif;
}

OpenPhoto open_jpeg2000(const Encoded& photo, VipsFailOn strictness) {
  const VImage image = load("jp2kload_source", photo, strictness);
  return opened(image, exif_of(image), 1);  // Its pages are its smaller sizes.
}

OpenPhoto open_tiff(const Encoded& photo, VipsFailOn strictness) {
  const VSource mapped = photo.source();
  const auto first = tiff::Directory::first_in(bytes_of(mapped));
  const std::vector<tiff::Place> pictures = tiff::pictures_in(first);
  if (pictures.empty()) throw PhotoError(photo.path, "it is damaged: only its thumbnail is left");

  const auto [page, subdirectory, start] = pictures.front();
  const VImage image = load("tiffload_source", photo, strictness,
                            VImage::option()->set("page", page)->set("subifd", subdirectory));
  // Unless it fails on every warning, libvips fills what is missing with black.
  if (strictness == VIPS_FAIL_ON_TRUNCATED && first.at(start).lacks_pixels())
    throw PhotoError(photo.path, "it is damaged (the file ends too soon)");
  return opened(image, first, static_cast<int>(pictures.size()));
}

// Sets for research are thousands of small files with a byte for each value. Those need no
// decoding, and libvips' pipeline would cost several times their reading.
OpenPhoto open_pnm(const Encoded& photo, VipsFailOn strictness) {
  const VSource source = photo.source();
  constexpr std::int64_t kSmallBytes = 1'000'000;
  std::istringstream file(vips_source_length(source.get_source()) <= kSmallBytes ? copy_of(source)
                                                                                 : "");
  std::string kind;
  cv::Size size;
  int white = 0;
  file >> kind >> size.width >> size.height >> white;
  const int channels = kind == "P5" ? 1 : 3;
  if ((kind != "P5" && kind != "P6") || white != 255 || size.empty() || !file.ignore() ||
      file.rdbuf()->in_avail() != 1.0 * size.width * size.height * channels)
    return opened(load("ppmload_source", photo, strictness));
  Image pixels(size, CV_8UC(channels));
  file.read(pixels.ptr<char>(), file.rdbuf()->in_avail());
  return {.size = size, .decode = [pixels] { return pixels; }};
}

// For the formats that have no tags, and decoders of our own.
template <auto kSizeOf, auto kRead>
OpenPhoto open_plain(const Encoded& photo, VipsFailOn /*strictness*/) {
  const VSource mapped = photo.source();
  return {.size = kSizeOf(bytes_of(mapped), photo.path), .decode = [=] {
            const Image rgba = kRead(bytes_of(mapped), photo.path);
            return from_vips(to_srgb(to_vips(rgba).copy(
                VImage::option()->set("interpretation", VIPS_INTERPRETATION_sRGB))));
          }};
}

// It is the picture as the camera made it, and takes a tenth of the time of developing one.
std::optional<Image> full_size_preview(RawPhoto& raw, const Path& path) try {
  const std::string_view jpeg = raw.preview();
  if (!jpeg.starts_with("\xFF\xD8")) return std::nullopt;
  const VImage image = load("jpegload_source", {path, jpeg}, VIPS_FAIL_ON_WARNING);
  const cv::Size size(image.width(), image.height());
  // The sensor has a margin that the camera's picture leaves out.
  if (std::max(size.width, size.height) < 0.9 * std::max(raw.size().width, raw.size().height) ||
      std::int64_t{size.width} * size.height > kMaxPhotoPixels) {
    return std::nullopt;
  }
  const Image preview = from_vips(to_srgb(image));
  const bool is_turned = (preview.rows > preview.cols) != (raw.size().height > raw.size().width);
  return is_turned ? preview : upright(preview, raw.orientation());
} catch (const vips::VError&) {
  return std::nullopt;
}

OpenPhoto open_raw(const Encoded& photo, VipsFailOn /*strictness*/) {
  const auto raw = std::make_shared<RawPhoto>(photo.path, photo.bytes);
  const int orientation = raw->orientation();
  return {raw->size(), orientation, raw->tags(), [=] {
            const std::optional<Image> preview = full_size_preview(*raw, photo.path);
            return preview ? *preview : upright(raw->develop(), orientation);
          }};
}

bool is_bmp(const Encoded& /*photo*/, const VSource& source) {
  return starts_as_bmp(bytes_of(source));
}

bool is_raw(const Encoded& photo, const VSource& source) {
  return has_raw_extension(photo.path) ||
         !tiff::Directory::first_in(bytes_of(source)).value(tiff::kDngVersion).empty();
}

bool is_tiff(const Encoded& /*photo*/, const VSource& source) {
  return !tiff::Directory::first_in(bytes_of(source)).empty();
}

bool is_tga(const Encoded& photo, const VSource& /*source*/) {
  return extension_of(photo.path) == ".tga";
}

// One that a loader of libvips recognises and, unless `open` is given, opens. No other loader is
// ever called, so neither PDF nor SVG is opened, nor anything through ImageMagick.
PhotoFormat vips_format(std::string_view name, std::set<std::string> extensions, const char* loader,
                        OpenPhoto (*open)(const Encoded&, VipsFailOn) = nullptr) {
  return {name, std::move(extensions),
          [=](const Encoded& /*photo*/, const VSource& source) {
            return vips_foreign_is_a_source(loader, source.get_source()) != 0;
          },
          [=](const Encoded& photo, VipsFailOn strictness) {
            return open ? open(photo, strictness) : opened(load(loader, photo, strictness));
          }};
}

}  // namespace

// A source, unlike a file name, is not searched for "[options]".
vips::VSource Encoded::source() const {
  return bytes ? vips::VSource::new_from_memory(bytes->data(), bytes->size())
               : vips::VSource::new_from_file(path.c_str());
}

const std::set<std::string>& raw_extensions() {
  static const std::set<std::string> kExtensions{
      ".3fr", ".arw", ".cr2", ".cr3", ".crw", ".dcr", ".dng", ".erf", ".fff",
      ".iiq", ".k25", ".kdc", ".mef", ".mos", ".mrw", ".nef", ".nrw", ".orf",
      ".pef", ".raf", ".raw", ".rw2", ".rwl", ".sr2", ".srf", ".srw"};
  return kExtensions;
}

bool has_raw_extension(const Path& path) { return raw_extensions().contains(extension_of(path)); }

std::span<const PhotoFormat> photo_formats() {
  static const std::vector<PhotoFormat> kFormats{
      vips_format("JPEG", {".jpg", ".jpeg", ".jpe", ".jfif", ".mpo"}, "jpegload_source", open_jpeg),
      vips_format("PNG", {".png"}, "pngload_source", open_png),
      vips_format("HEIC, AVIF", {".heic", ".heif", ".hif", ".avif"}, "heifload_source", open_heif),
      vips_format("WebP", {".webp"}, "webpload_source"),
      vips_format("JPEG XL", {".jxl"}, "jxlload_source"),
      vips_format("JPEG 2000", {".jp2", ".j2k", ".j2c", ".jpf", ".jpx"}, "jp2kload_source",
                  open_jpeg2000),
      vips_format("GIF", {".gif"}, "gifload_source"),
      vips_format("PNM", {".pgm", ".ppm", ".pbm", ".pnm"}, "ppmload_source", open_pnm),
      {"BMP", {".bmp"}, is_bmp, open_plain<bmp_size, read_bmp>},
      // Before TIFF, as most RAW files pass for the TIFF of their thumbnail.
      {"RAW", raw_extensions(), is_raw, open_raw},
      {"TIFF", {".tif", ".tiff"}, is_tiff, open_tiff},
      {"TGA", {".tga"}, is_tga, open_plain<tga_size, read_tga>}};
  return kFormats;
}

const PhotoFormat* format_of(const Encoded& photo) {
  const VSource source = photo.source();
  for (const PhotoFormat& format : photo_formats()) {
    if (format.recognises(photo, source)) return &format;
  }
  return nullptr;
}

}  // namespace facespan
