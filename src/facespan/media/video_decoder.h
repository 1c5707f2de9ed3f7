#pragma once

#include "facespan/media/video.h"

namespace facespan {

// For this module's sources: the frames of an opened file, camera or stream.
class VideoDecoder {
 public:
  virtual ~VideoDecoder() = default;

  // Decodes the next frame, short of converting it. False at the end.
  virtual bool advance() = 0;

  virtual Image image() = 0;
  virtual Image image_before() = 0;  // Unless advance() has reached the end.
  virtual Image sketch() = 0;        // See VideoReader::skim().

  // To a key frame from which the frames up to `time` can be decoded. False if it missed, as it may
  // in a container with no index.
  virtual bool seek(double from, double time) = 0;

  // Until it is called with false, which must be at a key frame.
  virtual void decode_only_key_frames(bool only) = 0;

  // Before the first frame of an address. A recording states its size or its length, or else comes
  // much faster than life, which it may take a moment to find out. What came while it was opened
  // is there at once, so it is told how many seconds that took.
  virtual bool is_recording(double time_to_open) = 0;

  virtual Tags tags() const = 0;
  virtual std::string flaw() const = 0;

  Path path;  // What errors call it.
  double frame_rate = 0;
  double seconds = 0;
  bool has_loose_clock =
      false;                  // As in MPEG's streams, where each joined recording starts it anew.
  bool has_no_clock = false;  // A row of JPEG files, for which FFmpeg makes up a rate.

  // Of such a row, the files that arrive sooner than this after the last are counted but not
  // decoded.
  double least_interval = 0;

  // If set, advance() passes over some frames that no other is predicted from, never two in a row.
  bool may_pass_over = false;
  std::vector<Frame> passed_over;  // By the last advance(). They have no images.

  Index number = -1;
  TimeSpan shown;
  double waited = 0;  // For the packets of this frame, in seconds.
};

}  // namespace facespan
