#pragma once

#include <cmath>
#include <memory>
#include <optional>
#include <string>

#include "facespan/core/matrix.h"
#include "facespan/media/image_file.h"

namespace facespan {

class VideoDecoder;

// Above 8K video's 35 megapixels.
constexpr std::int64_t kMaxFramePixels = 70'000'000;

// Between the frames that are searched for faces: three frames of 25 a second, and four of 30.
constexpr double kSearchInterval = 0.115;

// In seconds from the start of a video, as a player shows them.
struct TimeSpan {
  double start = 0;
  double end = 0;
};

// To the millisecond. It rounds up, since a moment earlier a player shows the frame before.
inline double seek_time(double seconds) { return std::ceil(seconds * 1e3 - 1e-4) / 1e3 + 0.0; }

struct Frame {
  Image image;  // RGB, upright, with square pixels, and fitted into one size throughout the video.
  Index number = 0;
  TimeSpan shown;  // From the file's own time stamps, so also right if the frame rate varies.
};

// Whether the name ends as a video's does, in any letter case.
bool has_video_extension(const Path& path);

// Whether it has such a name or is a camera, or has no photo's name and starts as a video does.
bool is_video(const Path& path);
bool is_camera(const Path& path);  // "/dev/video0"

// Decodes a video in any usual container, which is known by its content, or reads a camera, a frame
// at a time. HDR is tone-mapped, and interlaced frames are deinterlaced.
class VideoReader {
 public:
  // Throws PhotoError if the file is anything else or has frames past kMaxFramePixels.
  explicit VideoReader(const Path& path);
  ~VideoReader();
  VideoReader(const VideoReader&) = delete;
  VideoReader& operator=(const VideoReader&) = delete;

  // Nothing at the end. Throws PhotoError if not even the first frame can be decoded.
  std::optional<Frame> next();

  // As next(), but with a rough picture of 256 x 192 pixels, as it is stored, which costs far less.
  std::optional<Frame> skim();
  Image image_of(Index number);  // The real one, of the frame that was read last or the one before.

  // From now on, reading saves the decoding of some frames that no other needs, never two in a row.
  void pass_over_disposable_frames();
  const std::vector<Frame>& passed_over() const;  // Just before the last frame. With no images.

  // Once next() has given nothing: how the file is cut short or damaged, or what of it was not
  // read. Empty if it is whole.
  std::string flaw() const;

  const Path& path() const;
  Tags tags() const;
  double seconds() const;     // As the file declares; zero if it does not.
  double frame_rate() const;  // The usual one, in frames a second.

  // The frame that is shown at that time, or the last. Throws PhotoError.
  static Image frame_at(const Path& path, double seconds);

 private:
  std::unique_ptr<VideoDecoder> decoder_;
};

// Makes every camera and stream end at its next frame. A signal handler may call it.
void stop_cameras();
bool cameras_are_stopped();

// How to name a file of which some was read.
inline Skipped part_of(const Skipped& file) {
  return {"a part of " + file.path.native(), file.cause};
}

// "1:02.3", or with hours, "1:00:02.3".
std::string time_text(double seconds);

}  // namespace facespan
