#include "facespan/media/vips.h"

#include <dlfcn.h>
#include <fontconfig/fontconfig.h>
#include <gmodule.h>

#include <cstring>
#include <mutex>

#include "facespan/core/installation.h"
#include "facespan/core/memory.h"
#include "facespan/media/hevc_decoder.h"

namespace facespan {
namespace {

void ignore_log(const gchar* /*domain*/, GLogLevelFlags /*level*/, const gchar* /*message*/,
                gpointer /*data*/) {}

// A wheel carries them in a folder of its own. Any that libvips has loaded itself are left alone.
void load_photo_modules() {
  Dl_info vips{};
  dladdr(vips_version_string(), &vips);
  const Path usual =
      Path(vips.dli_fname)
          .replace_filename(fmt::format("vips-modules-{}.{}", vips_version(0), vips_version(1)));
  const Path carried = library_folder() / "vips";
  for (const char* name : {"vips-heif.so", "vips-jxl.so"}) {
    g_module_open(((std::filesystem::exists(carried) ? carried : usual) / name).c_str(),
                  static_cast<GModuleFlags>(G_MODULE_BIND_LAZY | G_MODULE_BIND_LOCAL));
  }
}

// In any other installation, Fontconfig finds its own files.
void load_fonts_of_a_wheel() {
  if (const Path fonts = share_folder() / "fonts/fonts.conf"; std::filesystem::exists(fonts)) {
    FcConfig* config = FcConfigCreate();
    FcConfigParseAndLoad(config, reinterpret_cast<const FcChar8*>(fonts.c_str()), FcTrue);
    FcConfigSetCurrent(config);
    FcConfigDestroy(config);
  }
}

}  // namespace

void start_vips() {
  static std::once_flag once;
  std::call_once(once, [] {
    g_log_set_handler("VIPS", G_LOG_LEVEL_WARNING, ignore_log, nullptr);
    if (VIPS_INIT("facespan") != 0) throw vips::VError();
    // Our own loops spread photos over the cores, and no photo is read twice.
    vips_concurrency_set(1);
    vips_cache_set_max(0);

    load_photo_modules();
    load_fonts_of_a_wheel();
    decode_heic_with_ffmpeg();
  });
}

Image from_vips(const vips::VImage& source) {
  Image image(source.height(), source.width(), CV_8UC(source.bands()));
  prefer_huge_pages(image.data, image.total() * image.elemSize());
  // Strip by strip on this thread. VImage::write would hand the work to one of libvips's, which
  // costs more than a small photo's decoding.
  constexpr int kStrip = 16;
  const vips::VRegion region = vips::VRegion::new_from_image(source);
  for (int top = 0; top < image.rows; top += kStrip) {
    const int rows = std::min(kStrip, image.rows - top);
    region.prepare(0, top, image.cols, rows);
    for (int row = top; row < top + rows; ++row) {
      std::memcpy(image.ptr(row), region.addr(0, row), image.step);
    }
  }
  return image;
}

std::string_view blob_of(const vips::VImage& image, const char* name) {
  if (image.get_typeof(name) != VIPS_TYPE_BLOB) return "";
  std::size_t size = 0;
  const void* bytes = image.get_blob(name, &size);
  return {static_cast<const char*>(bytes), size};
}

vips::VImage to_vips(const Image& image) {
  return vips::VImage::new_from_memory(image.data, image.total() * image.elemSize(), image.cols,
                                       image.rows, image.channels(), VIPS_FORMAT_UCHAR);
}

}  // namespace facespan
