#pragma once

#include <deque>

#include "facespan/face/track/follow.h"
#include "facespan/media/drawing.h"
#include "facespan/media/video_writer.h"

namespace facespan {

// The faces in `hidden`, also where they overlap those in `kept`, and everything else in the photo
// that might be a face.
std::vector<Box> boxes_to_hide(const Image& photo, const Detector& detector,
                               std::span<const Box> hidden, std::span<const Box> kept,
                               Picture picture = Picture::kPhoto);

// Writes a copy of a video with faces blurred. One bare frame would give a person away, so a place
// is also blurred for a moment before and after a face is seen there.
class HiddenCopy {
 public:
  // `detector` must outlive it.
  HiddenCopy(const Path& path, const VideoReader& source, const Detector& detector, Cover cover)
      : writer_(path, source, VideoWriter::Credits::kDropped), detector_(detector), cover_(cover) {}

  // Takes each frame, with its image, of a video in which every frame was searched.
  void add(const FollowedFrame& followed, const std::function<bool(const Track&)>& is_kept);
  void finish();

 private:
  struct Held {
    Frame frame;  // Without its image once it is written.
    int shot = 0;
    std::vector<Box> boxes;
  };

  std::vector<Box> boxes_near(const Held& held) const;  // Its own and its neighbours'.
  void write_until(double time);

  VideoWriter writer_;
  const Detector& detector_;
  Cover cover_;
  std::deque<Held> held_;
  double next_search_ = 0;
};

}  // namespace facespan
