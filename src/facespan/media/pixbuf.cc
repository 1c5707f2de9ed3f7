#include "facespan/media/pixbuf.h"

#include <gdk-pixbuf/gdk-pixbuf.h>

#include <exception>
#include <fstream>

#include "facespan/media/image_file.h"

namespace facespan {
namespace {

struct SizeCheck {
  const std::function<void(int, int)>& check;
  std::exception_ptr refusal;
};

void on_size(GdkPixbufLoader* loader, int width, int height, SizeCheck* size) {
  try {
    size->check(width, height);
  } catch (...) {  // It cannot be thrown through C. A size of zero stops the loader.
    size->refusal = std::current_exception();
    gdk_pixbuf_loader_set_size(loader, 0, 0);
  }
}

}  // namespace

vips::VImage read_with_pixbuf(const Path& path, const std::string& format,
                              const std::function<void(int width, int height)>& check_size) {
  g_autoptr(GError) error = nullptr;
  g_autoptr(GdkPixbufLoader) loader = gdk_pixbuf_loader_new_with_type(format.c_str(), &error);
  if (!loader) throw PhotoError(path, error->message);
  SizeCheck size{check_size};
  g_signal_connect(loader, "size-prepared", G_CALLBACK(on_size), &size);

  std::ifstream file(path, std::ios::binary);
  for (std::string piece(1U << 16U, '\0'); file && !error && !size.refusal;) {
    file.read(piece.data(), std::ssize(piece));
    gdk_pixbuf_loader_write(loader, reinterpret_cast<guchar*>(piece.data()), file.gcount(), &error);
  }
  gdk_pixbuf_loader_close(loader, error ? nullptr : &error);
  if (size.refusal) std::rethrow_exception(size.refusal);
  GdkPixbuf* pixbuf = gdk_pixbuf_loader_get_pixbuf(loader);
  if (error || !pixbuf) {
    throw PhotoError(
        path, fmt::format("it is damaged ({})", error ? error->message : "it has no pixels"));
  }

  const Image pixels(gdk_pixbuf_get_height(pixbuf), gdk_pixbuf_get_width(pixbuf),
                     CV_8UC(gdk_pixbuf_get_n_channels(pixbuf)), gdk_pixbuf_get_pixels(pixbuf),
                     gdk_pixbuf_get_rowstride(pixbuf));
  const Image packed = pixels.clone();  // Without the padding of its rows.
  return vips::VImage::new_from_memory_copy(packed.data, packed.total() * packed.elemSize(),
                                            packed.cols, packed.rows, packed.channels(),
                                            VIPS_FORMAT_UCHAR)
      .copy(vips::VImage::option()->set("interpretation", VIPS_INTERPRETATION_sRGB));
}

}  // namespace facespan
