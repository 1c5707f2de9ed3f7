#pragma once

#include <mutex>

#include "facespan/data/dataset.h"
#include "facespan/sport/player_follower.h"

namespace facespan {

// Gives the clip of a sample's main person. It loads the body networks when it first meets a
// picture, so that keypoints from a file need none. Threads may share one.
class ClipReader {
 public:
  ClipReader(bool fingers, bool ball)
      : extras_{.fingers = fingers, .actions = true, .ball = ball} {}

  // These throw SampleError if nobody is there.
  Clip read(const Image& photo) const;
  Clip read(const Path& photo_or_video) const;
  Clip read(const Dataset& data, Index row) const;

  const PlayerFollower& follower() const;

 private:
  PlayerExtras extras_;
  mutable std::mutex mutex_;
  mutable std::optional<PlayerFollower> follower_;
};

}  // namespace facespan
