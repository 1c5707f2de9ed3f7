#pragma once

#include <memory>

#include "facespan/media/video.h"

namespace facespan {

// Writes an altered copy of a video as an H.264 MP4, with its timing and sound and none of its
// metadata. The file appears whole, at finish(), or not at all. Throws InputError if it cannot.
class VideoWriter {
 public:
  VideoWriter(const Path& path, const VideoReader& source);
  ~VideoWriter();
  VideoWriter(const VideoWriter&) = delete;
  VideoWriter& operator=(const VideoWriter&) = delete;

  void write(const Image& image, TimeSpan shown);  // RGB. In the order of their times.
  void finish();

 private:
  class Encoder;
  std::unique_ptr<Encoder> encoder_;
};

}  // namespace facespan
