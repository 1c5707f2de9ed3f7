#pragma once

#include <span>

#include "facespan/body/pose.h"
#include "facespan/body/scene.h"

namespace facespan {

// One person in one frame.
struct Moment {
  Index frame = 0;
  TimeSpan shown;
  Pose pose;
  Point ball = kUnseen;  // From motion capture only.

  // As body_motion() and BodyExtras::ball_cues give them; empty if they were not measured.
  std::vector<float> motion;
  std::vector<float> ball_cues;
  std::optional<std::vector<Disc>> balls;  // What may be one in the frame, if they were looked for.

  std::optional<Side> release;  // The hand that the ball was seen to leave, after this frame.
  float speed = 1;              // Real seconds in a second of `shown`; 0.25 is slow motion.

  double time() const { return shown.start; }
};

// From 1,920 frames a second played at 30, to a time-lapse.
inline bool is_video_speed(double speed) { return speed >= 0.01 && speed <= 30; }

// One person over time, in order. Frames in which they were not seen are left out.
using Clip = std::vector<Moment>;
using ClipView = std::span<const Moment>;

// Adds a moment that has only a time, and makes the one before it last until then. Throws
// InputError unless it is later.
void append(Clip& clip, Moment moment);

// As a mirror shows it, without the masks and regions.
Clip mirrored(ClipView clip);

// For keeping a clip on this machine; no format to share.
std::string to_bytes(ClipView clip);
Clip clip_from_bytes(std::string_view bytes);

}  // namespace facespan
