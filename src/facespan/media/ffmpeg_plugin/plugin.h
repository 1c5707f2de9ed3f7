#pragma once

// The functions of FfmpegPlugin that have files of their own.

#include "facespan/media/ffmpeg_plugin.h"

namespace facespan {

std::unique_ptr<VideoEncoder> open_ffmpeg_encoder(const Path& path, const VideoReader& source,
                                                  VideoWriter::Kept kept);
heif_error decode_hevc(std::span<const uchar> units, heif_image** image);

}  // namespace facespan
