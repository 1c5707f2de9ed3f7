#pragma once

#include "facespan/media/ffmpeg_plugin/ffmpeg.h"

namespace facespan::ffmpeg {

// Whether the packet is a frame that no other is predicted from. It tells that only of H.264 and
// HEVC as MP4 and Matroska hold them, where a packet is one whole frame.
bool is_disposable(const AVCodecParameters& stream, const AVPacket& packet);

}  // namespace facespan::ffmpeg
