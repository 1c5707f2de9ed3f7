#pragma once

// Faces in frames that come one by one.

#include <memory>

#include "facespan/tasks/input.h"
#include "facespan/tasks/options.h"

namespace facespan {

class Engine;
class Stream;

struct TrackedFrame {
  Frame frame;
  std::vector<FaceResult> faces;  // From left to right, each with its track and its name so far.
  std::vector<FaceEvent> events;
};

// Follows faces through frames as they come, and tells at once who appears. A face is embedded only
// now and then, and memory does not grow with the time that it stays. For one thread at a time.
class FaceTracker {
 public:
  FaceTracker(Engine& engine, const TrackOptions& options);  // See Recognizer::tracker().
  FaceTracker(FaceTracker&&) noexcept;
  ~FaceTracker();

  // `time` is in seconds. Throws InputError unless it is later than that of the frame before.
  TrackedFrame update(const Input& frame, double time);

  // Ends every appearance. More frames may follow.
  std::vector<FaceEvent> finish();

 private:
  class State;
  std::unique_ptr<State> state_;
};

// A FaceTracker on some eight frames a second of a video, a camera or a stream. Of what is live it
// misses frames rather than fall behind, and opens it again when it breaks off. Those of one
// process take turns at the cores.
class Watch {
 public:
  Watch(FaceTracker tracker, const Input& source);  // See Recognizer::watch().
  Watch(Watch&&) noexcept;
  ~Watch();

  // Waits for the next frame. One without an image ends the appearances, at a break and at the end.
  std::optional<TrackedFrame> next();

  // Ends every appearance, for a caller that stops before the source does.
  std::vector<FaceEvent> finish() { return tracker_.finish(); }

  // From now on, while nothing moves in a live scene, few of its frames are searched and given.
  void skip_still_frames() { skips_still_ = true; }

  bool is_live() const;

  // Once a recording has ended: its length and any flaw, but no faces.
  FileResult summary() const;

 private:
  double still_interval_after(const TrackedFrame& tracked);

  FaceTracker tracker_;
  Path name_;
  std::unique_ptr<Stream> stream_;
  Frame last_;  // Without its image.
  bool is_broken_ = false;
  bool has_ended_ = false;

  bool skips_still_ = false;
  std::vector<int> tracks_in_view_;
  double tracks_changed_at_ = 0;
};

}  // namespace facespan
