#include "facespan/media/hevc_decoder.h"

#include <libheif/heif.h>
#include <libheif/heif_plugin.h>

#include "facespan/media/ffmpeg_plugin.h"

namespace facespan {
namespace {

constexpr heif_error kDecoded{heif_error_Ok, heif_suberror_Unspecified, "Success"};

std::vector<uchar>* units_of(void* decoder) { return static_cast<std::vector<uchar>*>(decoder); }

}  // namespace

void decode_heic_with_ffmpeg() {
  constexpr int kAboveTheUsual = 150;
  static const heif_decoder_plugin functions{
      .plugin_api_version = 3,
      .get_plugin_name = [] { return "FFmpeg for facespan"; },
      .does_support_format =
          [](heif_compression_format format) {
            return format == heif_compression_HEVC ? kAboveTheUsual : 0;
          },
      .new_decoder =
          [](void** decoder) {
            *decoder = std::make_unique<std::vector<uchar>>().release();
            return kDecoded;
          },
      .free_decoder =
          [](void* decoder) { std::default_delete<std::vector<uchar>>()(units_of(decoder)); },
      .push_data =
          [](void* decoder, const void* data, std::size_t size) {
            const auto* bytes = static_cast<const uchar*>(data);
            units_of(decoder)->insert(units_of(decoder)->end(), bytes, bytes + size);
            return kDecoded;
          },
      .decode_image =
          [](void* decoder, heif_image** image) {
            return plugin<FfmpegPlugin>().decode_hevc(*units_of(decoder), image);
          },
      .id_name = "facespan"};
  heif_register_decoder_plugin(&functions);
}

}  // namespace facespan
