#pragma once

// For this module's sources.

#include <libheif/heif.h>

#include <span>

#include "facespan/core/plugin.h"
#include "facespan/media/video_decoder.h"
#include "facespan/media/video_writer.h"

namespace facespan {

// What a VideoWriter hands its work to.
class VideoEncoder {
 public:
  virtual ~VideoEncoder() = default;
  virtual void write(const Image& image, TimeSpan shown) = 0;
  virtual void finish() = 0;
};

struct FfmpegPlugin {
  static constexpr auto kName = "ffmpeg";

  // Of a file or camera, or else of the `address`. Throws PhotoError.
  std::unique_ptr<VideoDecoder> (*open_decoder)(const Path& name, const std::string& address,
                                                int threads);
  std::unique_ptr<VideoEncoder> (*open_encoder)(const Path& path, const VideoReader& source,
                                                VideoWriter::Kept kept);
  bool (*starts_as_video)(const Path& path);
  Image (*read_bmp)(std::string_view bytes, const Path& name);

  // From the units that libheif hands to a decoder.
  heif_error (*decode_hevc)(std::span<const uchar> units, heif_image** image);

  // From 16-bit RGB in HLG or PQ, with the numbers that ITU-T H.273 gives its curve and its
  // primaries.
  Image (*tone_map)(const Image& photo, int transfer, int primaries);
};

}  // namespace facespan
