#pragma once

#include <memory>

#include "facespan/media/video.h"

namespace facespan {

class VideoEncoder;

// Writes an altered copy of a video as an H.264 MP4, with its timing and sound. Of its metadata,
// only the credits can be kept. The file appears whole, at finish(), or not at all. Throws
// InputError if it cannot.
class VideoWriter {
 public:
  struct Kept {
    bool credits;  // The copyright and the artist.
    bool sound;
  };

  VideoWriter(const Path& path, const VideoReader& source, Kept kept = {true, true});
  ~VideoWriter();
  VideoWriter(const VideoWriter&) = delete;
  VideoWriter& operator=(const VideoWriter&) = delete;

  void write(const Image& image, TimeSpan shown);  // RGB. In the order of their times.
  void finish();

 private:
  std::unique_ptr<VideoEncoder> encoder_;
};

}  // namespace facespan
