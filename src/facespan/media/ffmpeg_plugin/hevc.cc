#include <libheif/heif.h>

#include <span>
#include <utility>

extern "C" {
#include <libavutil/imgutils.h>
#include <libavutil/intreadwrite.h>
#include <libavutil/pixdesc.h>
}

#include "facespan/media/ffmpeg_plugin/ffmpeg.h"
#include "facespan/media/ffmpeg_plugin/plugin.h"

namespace facespan {
namespace {

constexpr heif_error kDecoded{heif_error_Ok, heif_suberror_Unspecified, "Success"};
constexpr heif_error kUndecodable{heif_error_Decoder_plugin_error, heif_suberror_Unspecified,
                                  "a part of the picture cannot be decoded"};

// In a HEIC file each unit follows its length, in four bytes. FFmpeg takes a start code instead.
bool mark_units(std::span<uchar> units) {
  while (units.size() > 4) {
    const std::size_t size = AV_RB32(units.data());
    if (size > units.size() - 4) return false;
    AV_WB32(units.data(), 1);
    // A supplementary message becomes filler, so that a flaw in one does not cost the picture.
    if (const int type = units[4] / 2 % 64; type == 39 || type == 40) units[4] = 2 * 38;
    units = units.subspan(4 + size);
  }
  return true;
}

ffmpeg::Picture decoded(std::span<const uchar> units) {
  ffmpeg::silence();
  const ffmpeg::Packet packet(av_packet_alloc());
  if (!std::in_range<int>(units.size()) ||
      av_new_packet(packet.get(), static_cast<int>(units.size())) < 0)
    return nullptr;
  std::ranges::copy(units, packet->data);
  const ffmpeg::Codec codec(avcodec_alloc_context3(avcodec_find_decoder(AV_CODEC_ID_HEVC)));
  codec->max_pixels = kMaxPhotoPixels;
  codec->flags |= AV_CODEC_FLAG_UNALIGNED;  // So that it is cropped exactly.
  codec->err_recognition |= AV_EF_EXPLODE;  // A part that is damaged would be left blank.
  ffmpeg::Picture picture(av_frame_alloc());
  const bool is_whole = mark_units({packet->data, units.size()}) &&
                        avcodec_open2(codec.get(), codec->codec, nullptr) == 0 &&
                        avcodec_send_packet(codec.get(), packet.get()) == 0 &&
                        avcodec_send_packet(codec.get(), nullptr) == 0 &&
                        avcodec_receive_frame(codec.get(), picture.get()) == 0;
  return is_whole ? std::move(picture) : nullptr;
}

heif_error copy_planes(const AVFrame& picture, const AVPixFmtDescriptor& form, heif_image* image) {
  for (int plane = 0; plane < std::min<int>(form.nb_components, 3); ++plane) {
    const auto channel = std::array{heif_channel_Y, heif_channel_Cb, heif_channel_Cr}.at(plane);
    const int width = AV_CEIL_RSHIFT(picture.width, plane > 0 ? form.log2_chroma_w : 0);
    const int height = AV_CEIL_RSHIFT(picture.height, plane > 0 ? form.log2_chroma_h : 0);
    const heif_error error =
        heif_image_add_plane(image, channel, width, height, form.comp[0].depth);
    if (error.code != heif_error_Ok) return error;
    int stride = 0;
    uchar* pixels = heif_image_get_plane(image, channel, &stride);
    av_image_copy_plane(pixels, stride, picture.data[plane], picture.linesize[plane],
                        width * form.comp[0].step, height);
  }
  return kDecoded;
}

// Both libraries number these as ITU-T H.273 does.
void describe_colours(const AVFrame& picture, heif_image* image) {
  heif_color_profile_nclx* colours = heif_nclx_color_profile_alloc();
  heif_nclx_color_profile_set_color_primaries(colours, picture.color_primaries);
  heif_nclx_color_profile_set_transfer_characteristics(colours, picture.color_trc);
  heif_nclx_color_profile_set_matrix_coefficients(colours, picture.colorspace);
  colours->full_range_flag = picture.color_range == AVCOL_RANGE_JPEG ? 1 : 0;
  heif_image_set_nclx_color_profile(image, colours);
  heif_nclx_color_profile_free(colours);
}

// libheif's "decoder" is the units that it has pushed so far.
}  // namespace

heif_error decode_hevc(std::span<const uchar> units, heif_image** image) {
  const ffmpeg::Picture picture = decoded(units);
  if (!picture) return kUndecodable;
  const AVPixFmtDescriptor& form =
      *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(picture->format));
  const bool gray = form.nb_components == 1;
  const heif_chroma chroma = gray                     ? heif_chroma_monochrome
                             : form.log2_chroma_h > 0 ? heif_chroma_420
                             : form.log2_chroma_w > 0 ? heif_chroma_422
                                                      : heif_chroma_444;
  heif_error error =
      heif_image_create(picture->width, picture->height,
                        gray ? heif_colorspace_monochrome : heif_colorspace_YCbCr, chroma, image);
  if (error.code != heif_error_Ok) return error;
  describe_colours(*picture, *image);
  error = copy_planes(*picture, form, *image);
  if (error.code != heif_error_Ok) heif_image_release(std::exchange(*image, nullptr));
  return error;
}

}  // namespace facespan
