#include "facespan/media/photo_header.h"

#include <sys/mman.h>

#include "facespan/media/bmp.h"
#include "facespan/media/exif.h"
#include "facespan/media/tga.h"

namespace facespan {
namespace {

using vips::VImage;

// For the reader that takes only files. Bytes become a file that lies in memory alone.
struct AsFile {
  explicit AsFile(const Encoded& photo) : path(photo.path) {
    if (!photo.bytes) return;
    memory.reset(fdopen(memfd_create("photo", MFD_CLOEXEC), "w"), [](FILE* file) {
      if (file) std::fclose(file);
    });
    if (!memory || std::fwrite(photo.bytes->data(), photo.bytes->size(), 1, memory.get()) != 1 ||
        std::fflush(memory.get()) != 0) {
      throw PhotoError(photo.path, "there is no memory to read it in");
    }
    path = fmt::format("/proc/self/fd/{}", fileno(memory.get()));
  }

  Path path;
  std::shared_ptr<FILE> memory;
};

vips::VOption* loading(VipsFailOn strictness) {
  return VImage::option()->set("access", VIPS_ACCESS_SEQUENTIAL)->set("fail_on", strictness);
}

// A large file is mapped, so only the parts that are looked at are read.
std::string_view bytes_of(const vips::VSource& source) {
  std::size_t size = 0;
  const void* bytes = vips_source_map(source.get_source(), &size);
  if (bytes == nullptr) throw vips::VError();
  return {static_cast<const char*>(bytes), size};
}

PhotoHeader with_tags(const VImage& image, const tiff::Directory& exif) {
  Tags tags = tags_from(exif_texts(exif), blob_of(image, VIPS_META_XMP_NAME));
  tags.longest_side = std::max(image.width(), image.height());
  return {image, tags};
}

PhotoHeader with_tags(const VImage& image) {
  std::string_view exif = blob_of(image, VIPS_META_EXIF_NAME);
  if (exif.starts_with("Exif") && exif.size() > 6) exif.remove_prefix(6);
  return with_tags(image, tiff::Directory::first_in(exif));
}

std::optional<PhotoHeader> open_tiff(const Encoded& photo, VipsFailOn strictness) {
  const vips::VSource mapped = photo.source();
  const auto first = tiff::Directory::first_in(bytes_of(mapped));
  if (!first.value(tiff::kDngVersion).empty()) return std::nullopt;
  const std::vector<tiff::Place> pictures = tiff::pictures_in(first);
  if (pictures.empty() && !first.empty())
    throw PhotoError(photo.path, "it is damaged: only its thumbnail is left");

  // The directories of a BigTIFF are left to libvips.
  const auto [page, subdirectory] = first.empty() ? tiff::Place() : pictures.front();
  const VImage image = VImage::tiffload_source(
      photo.source(), loading(strictness)->set("page", page)->set("subifd", subdirectory));
  PhotoHeader header = with_tags(image, first);
  header.tags.pictures =
      first.empty() ? vips_image_get_n_pages(image.get_image()) : static_cast<int>(pictures.size());
  return header;
}

// libvips does not know animated PNGs, which say so in a chunk before their pixels.
int frames_of_png(std::string_view png) {
  const auto number_at = [&](std::size_t place) {
    std::uint32_t number = 0;
    for (const char byte : png.substr(place, 4)) number = number << 8U | static_cast<uchar>(byte);
    return number;
  };
  for (std::size_t chunk = 8; chunk + 12 < png.size(); chunk += 12UL + number_at(chunk)) {
    const std::string_view type = png.substr(chunk + 4, 4);
    if (type == "acTL") return cv::saturate_cast<int>(number_at(chunk + 8));
    if (type == "IDAT") break;
  }
  return 1;
}

std::optional<PhotoHeader> open_any_size(const Encoded& photo, VipsFailOn strictness) {
  const Path& path = photo.path;
  const vips::VSource source = photo.source();
  const char* found = vips_foreign_find_load_source(source.get_source());
  const std::string_view loader = found ? found : "";
  const bool is_tiff = loader.starts_with("VipsForeignLoadTiff");
  // Most RAW files pass for the TIFF of their thumbnail.
  if (has_raw_extension(path) && (is_tiff || loader.empty())) return std::nullopt;
  if (is_tiff) return open_tiff(photo, strictness);
  if (!loader.empty()) {
    VImage image;  // VImage::new_from_source would look for the loader again.
    VImage::call(found, loading(strictness)->set("source", source)->set("out", &image));
    PhotoHeader header = with_tags(image);
    if (loader.starts_with("VipsForeignLoadPng")) {
      header.tags.pictures = frames_of_png(bytes_of(photo.source()));
    } else if (!loader.starts_with("VipsForeignLoadJp2k")) {  // Its pages are its smaller sizes.
      header.tags.pictures = vips_image_get_n_pages(header.image.get_image());
    }
    return header;
  }
  if (const std::string_view bytes = bytes_of(source); starts_as_bmp(bytes))
    return with_tags(read_bmp(bytes, path));
  if (extension_of(path) == ".tga") {
    const AsFile file(photo);
    check_photo_size(path, tga_size(file.path, path));
    return with_tags(read_tga(file.path, path));
  }
  throw PhotoError(path,
                   "it is not a JPEG, PNG, HEIC, AVIF, WebP, JPEG XL, JPEG 2000, GIF, TIFF, BMP, "
                   "TGA, PNM or RAW photo");
}

}  // namespace

// A source, unlike a file name, is not searched for "[options]".
vips::VSource Encoded::source() const {
  return bytes ? vips::VSource::new_from_memory(bytes->data(), bytes->size())
               : vips::VSource::new_from_file(path.c_str());
}

std::optional<PhotoHeader> open_photo(const Encoded& photo, VipsFailOn strictness) {
  std::optional<PhotoHeader> header = open_any_size(photo, strictness);
  if (header) check_photo_size(photo.path, {header->image.width(), header->image.height()});
  return header;
}

void check_photo_size(const Path& path, cv::Size size) {
  if (std::int64_t{size.width} * size.height <= kMaxPhotoPixels) return;
  throw PhotoError(path, fmt::format("{} x {} pixels is past the limit of {} megapixels",
                                     size.width, size.height, kMaxPhotoPixels / 1'000'000));
}

}  // namespace facespan
