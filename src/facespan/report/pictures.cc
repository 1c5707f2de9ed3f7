#include "facespan/report/pictures.h"

#include <glib.h>

#include "facespan/data/thumbnail.h"
#include "facespan/media/image_file.h"

namespace facespan {

std::string data_uri(std::string_view media_type, std::string_view bytes) {
  g_autofree gchar* encoded =
      g_base64_encode(reinterpret_cast<const guchar*>(bytes.data()), bytes.size());
  return fmt::format("data:{};base64,{}", media_type, encoded);
}

std::string picture_of(const Image& image) {
  const Image small = thumbnail(image, 144);
  // JPEG's blocks would show in a tiny image, which the page enlarges.
  return small.total() <= 64 * 64 ? data_uri("image/png", encode_image(small, ".png"))
                                  : data_uri("image/jpeg", encode_image(small, ".jpg"));
}

std::string picture_of(VectorView pixels, ImageShape shape) {
  return picture_of(from_pixels(pixels, shape));
}

std::string picture_of_weights(VectorView weights, ImageShape shape) {
  const float reach = std::max(weights.cwiseAbs().maxCoeff(), std::numeric_limits<float>::min());
  return picture_of(weights.array() / (2 * reach) + 0.5F, shape);
}

}  // namespace facespan
