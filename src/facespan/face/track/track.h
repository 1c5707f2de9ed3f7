#pragma once

#include <vector>

#include "facespan/face/describe/analyser.h"
#include "facespan/face/face.h"
#include "facespan/media/video.h"

namespace facespan {

// One face, followed through one shot of a video: an appearance.
struct Track {
  // Below this, the usual search also finds prints and hands.
  static constexpr float kSureConfidence = 0.85F;

  // Where the detector found it.
  struct Detection {
    Index frame = 0;
    TimeSpan shown;
    Face face;
    Vector measures;  // See FollowOptions.
  };
  // One of the few frames in which it was cropped and embedded.
  struct KeyFrame {
    double time = 0;
    Face face;
    Image picture;     // See face_picture().
    Image aligned;     // Of kCropSide pixels.
    Vector embedding;  // Empty with no encoder.
  };

  int number = 0;                     // From 1, in the order in which tracks end.
  std::vector<Detection> detections;  // In the order of time, never empty.
  std::vector<KeyFrame> key_frames;   // The clearest first, never empty.

  // The faces that were on screen with it and end later, as far as they are known by now.
  std::vector<EmbeddedFace> bystanders;

  TimeSpan span() const { return {detections.front().shown.start, detections.back().shown.end}; }
  bool covers(Index frame) const {
    return detections.front().frame <= frame && frame <= detections.back().frame;
  }

  bool is_glimpse() const;  // Seen too briefly and doubtfully to count as an appearance.

  // Of its clearest key frame.
  const Face& face() const { return key_frames.front().face; }

  // The mean of the clear key frames, or of all if none is clear, at unit length.
  Vector embedding() const;

  // In a frame that it covers. Between two detections it moves evenly.
  Face face_in(Index frame) const;

  // The mean of the measures taken within `span`, or else those of the nearest detection.
  Vector mean_measures(TimeSpan span) const;
};

}  // namespace facespan
