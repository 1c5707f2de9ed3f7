#include "facespan/media/metadata/embedded_xmp.h"

#include "facespan/media/image_file.h"
#include "facespan/media/metadata/containers.h"
#include "facespan/media/vips.h"

namespace facespan {
namespace {

// A photo's bytes, of which only those that are looked at are read.
class MappedPhoto {
 public:
  explicit MappedPhoto(const Path& photo) {
    try {
      check_photo_file(photo);
    } catch (const PhotoError& error) {
      throw InputError("{}", error.cause());
    }
    file_.reset(g_mapped_file_new(photo.c_str(), FALSE, nullptr));
    if (!file_) copy_ = read_file(photo);  // Some network file systems cannot map.
  }

  std::string_view bytes() const {
    if (!file_) return copy_;
    return {g_mapped_file_get_contents(file_.get()), g_mapped_file_get_length(file_.get())};
  }

 private:
  std::unique_ptr<GMappedFile, void (*)(GMappedFile*)> file_{nullptr, g_mapped_file_unref};
  std::string copy_;
};

std::string xmp_by_vips(const Path& photo) {
  start_vips();
  try {
    const auto source = vips::VSource::new_from_file(photo.c_str());
    if (!vips_foreign_find_load_source(source.get_source())) return "";
    const vips::VImage header = vips::VImage::new_from_source(source, "");
    if (header.get_typeof(VIPS_META_XMP_NAME) == 0) return "";
    std::size_t size = 0;
    const void* packet = header.get_blob(VIPS_META_XMP_NAME, &size);
    return {static_cast<const char*>(packet), size};
  } catch (const vips::VError&) {
    throw InputError("its header is damaged");
  }
}

}  // namespace

EmbeddedXmp read_embedded_xmp(const Path& photo) {
  const MappedPhoto file(photo);
  // libvips misses a JPEG's extension, a PNG's chunks after its pixels, and a RAW file's XMP.
  if (metadata::is_jpeg(file.bytes())) return metadata::xmp_of_jpeg(file.bytes());
  if (metadata::is_png(file.bytes())) return {metadata::xmp_of_png(file.bytes())};
  if (metadata::is_tiff(file.bytes())) return {metadata::xmp_of_tiff(file.bytes())};
  return {xmp_by_vips(photo)};
}

int stored_orientation_of(const Path& photo) {
  const MappedPhoto file(photo);
  if (metadata::is_heif(file.bytes())) return metadata::orientation_of_heif(file.bytes());
  try {
    return orientation_of(photo);
  } catch (const PhotoError& error) {
    throw InputError("{}", error.cause());
  }
}

bool is_makers_raw(const Path& photo) {
  return has_raw_extension(photo) && extension_of(photo) != ".dng";
}

std::optional<std::string> with_embedded_xmp(const Path& photo, std::string_view packet,
                                             const KeywordTest& is_dropped) {
  const MappedPhoto file(photo);
  const std::string_view bytes = file.bytes();
  if (metadata::is_jpeg(bytes)) return metadata::jpeg_with(bytes, packet, is_dropped);
  if (metadata::is_png(bytes)) return metadata::png_with(bytes, packet, is_dropped);
  if (metadata::is_webp(bytes)) return metadata::webp_with(bytes, packet, is_dropped);
  if (metadata::is_heif(bytes)) return metadata::heif_with(std::string(bytes), packet, is_dropped);
  if (!metadata::is_tiff(bytes) || is_makers_raw(photo)) return std::nullopt;
  return metadata::tiff_with(std::string(bytes), packet, is_dropped);
}

}  // namespace facespan
