#pragma once

// For this plugin's sources.

#include <memory>

#include "facespan/media/ffmpeg_plugin/ffmpeg.h"

namespace facespan {

// A video's sound as AAC, which every browser plays in an MP4. It is encoded again only if it is
// anything else. Times count from the video's start.
class SoundTrack {
 public:
  // Null if the video has no sound. Throws PhotoError if it has sound that cannot be decoded.
  static std::unique_ptr<SoundTrack> of(const Path& video);
  virtual ~SoundTrack() = default;

  virtual void describe(AVCodecParameters& stream) const = 0;

  // The next packet, with its `time_base`. Null once those given reach `seconds`, or at the end.
  virtual ffmpeg::Packet next(double seconds) = 0;
};

}  // namespace facespan
