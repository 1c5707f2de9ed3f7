#include "facespan/media/ffmpeg_plugin/disposable.h"

#include <span>

extern "C" {
#include <libavutil/intreadwrite.h>
}

namespace facespan::ffmpeg {
namespace {

enum class Unit { kDisposableSlice, kNeeded, kNeither };

// By its header, as in ITU-T H.264, table 7-1. Messages and delimiters are neither.
Unit h264_unit(std::span<const uchar> unit) {
  const int type = unit[0] % 32;
  if (type == 6 || type == 9) return Unit::kNeither;
  return type == 1 && unit[0] / 32 == 0 ? Unit::kDisposableSlice : Unit::kNeeded;
}

// The same by H.265, table 7-1. There a higher temporal layer may refer to any frame of a lower
// one.
Unit hevc_unit(std::span<const uchar> unit, int layers) {
  const int type = unit[0] / 2 % 64;
  if (type == 35 || type == 39 || type == 40 || type == 62) return Unit::kNeither;
  const bool is_trailing_and_unused = type == 0 || type == 2 || type == 4;
  return is_trailing_and_unused && unit[1] % 8 == layers ? Unit::kDisposableSlice : Unit::kNeeded;
}

}  // namespace

// The stream's record (ISO/IEC 14496-15) says that each unit follows its length in four bytes.
bool is_disposable(const AVCodecParameters& stream, const AVPacket& packet) {
  const bool is_hevc = stream.codec_id == AV_CODEC_ID_HEVC;
  const int layout_at = is_hevc ? 21 : 4;
  if ((!is_hevc && stream.codec_id != AV_CODEC_ID_H264) || stream.extradata_size <= layout_at ||
      stream.extradata[0] != 1 || stream.extradata[layout_at] % 4 != 3)
    return false;

  bool has_slice = false;
  for (std::span<const uchar> rest(packet.data, packet.size); !rest.empty();) {
    const std::size_t size = rest.size() < 4 ? 0 : AV_RB32(rest.data());
    if (size < 2 || size > rest.size() - 4) return false;
    const std::span unit = rest.subspan(4, size);
    const Unit kind =
        is_hevc ? hevc_unit(unit, stream.extradata[layout_at] / 8 % 8) : h264_unit(unit);
    if (kind == Unit::kNeeded) return false;
    has_slice |= kind == Unit::kDisposableSlice;
    rest = rest.subspan(4 + size);
  }
  return has_slice;
}

}  // namespace facespan::ffmpeg
