#include "facespan/media/ffmpeg_plugin/plugin.h"

#include <cstring>

#include "facespan/media/ffmpeg_plugin/decoder.h"
#include "facespan/media/ffmpeg_plugin/tone_map.h"
#include "facespan/media/ffmpeg_plugin/tracks.h"

namespace facespan {
namespace {

std::unique_ptr<VideoDecoder> open_decoder(const Path& name, const std::string& address,
                                           int threads) {
  if (!address.empty())
    return std::make_unique<FfmpegDecoder>(name, ffmpeg::open_address(address), threads);
  ffmpeg::Input input = ffmpeg::open_input(name);
  const cv::Size2d size = ffmpeg::size_for_all_frames(name, *input);
  return std::make_unique<FfmpegDecoder>(name, std::move(input), threads, size);
}

Image tone_map(const Image& photo, int transfer, int primaries) {
  return tone_mapped(photo, static_cast<AVColorTransferCharacteristic>(transfer),
                     static_cast<AVColorPrimaries>(primaries));
}

Image decode_bmp(std::string_view bytes, const Path& name) {
  const auto check = [&](int code) {
    if (code < 0) throw PhotoError(name, "it is damaged or of a kind that cannot be decoded (BMP)");
  };
  ffmpeg::silence();
  const ffmpeg::Codec codec(avcodec_alloc_context3(avcodec_find_decoder(AV_CODEC_ID_BMP)));
  const ffmpeg::Packet packet(av_packet_alloc());
  const ffmpeg::Picture decoded(av_frame_alloc());
  check(avcodec_open2(codec.get(), codec->codec, nullptr));
  check(av_new_packet(packet.get(), cv::saturate_cast<int>(bytes.size())));
  std::memcpy(packet->data, bytes.data(), packet->size);
  check(avcodec_send_packet(codec.get(), packet.get()));
  check(avcodec_receive_frame(codec.get(), decoded.get()));

  const ffmpeg::Scaler scaler(sws_alloc_context());
  const ffmpeg::Picture rgba(av_frame_alloc());
  rgba->format = AV_PIX_FMT_RGBA;
  rgba->width = decoded->width;
  rgba->height = decoded->height;
  check(sws_scale_frame(scaler.get(), rgba.get(), decoded.get()));
  return Image(rgba->height, rgba->width, CV_8UC4, rgba->data[0], rgba->linesize[0]).clone();
}

}  // namespace

extern "C" const void* facespan_ffmpeg_plugin() {
  static const FfmpegPlugin table{open_decoder, open_ffmpeg_encoder, ffmpeg::starts_as_video,
                                  decode_bmp,   decode_hevc,         tone_map};
  return &table;
}

}  // namespace facespan
