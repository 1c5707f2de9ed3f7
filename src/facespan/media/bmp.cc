#include "facespan/media/bmp.h"

#include <array>
#include <cstring>

#include "facespan/media/ffmpeg.h"
#include "facespan/media/image_file.h"

namespace facespan {
namespace {

// The length of the second header, and the sides that follow it.
using BmpHeader = std::array<std::int32_t, 3>;
constexpr std::size_t kBmpHeaderStart = 14;

BmpHeader bmp_header(std::string_view bytes) {
  BmpHeader header{};
  std::memcpy(header.data(), &bytes[kBmpHeaderStart], sizeof header);
  return header;
}

}  // namespace

// The oldest kind of header is 12 bytes long, and its sides are half as wide as in all later ones.
cv::Size bmp_size(std::string_view bytes, const Path& /*name*/) {
  const auto [length, width, height] = bmp_header(bytes);
  if (length == 12) return {width & 0xFFFF, (width >> 16) & 0xFFFF};
  const auto side = [](double stored) {
    return cv::saturate_cast<int>(std::min(std::abs(stored), 2e9));
  };
  return {side(width), side(height)};  // A negative height means that the top row is first.
}

bool starts_as_bmp(std::string_view bytes) {
  if (!bytes.starts_with("BM") || bytes.size() < kBmpHeaderStart + sizeof(BmpHeader)) return false;
  const int length = bmp_header(bytes).front();
  return length >= 12 && length <= 124;
}

Image read_bmp(std::string_view bytes, const Path& name) {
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

}  // namespace facespan
