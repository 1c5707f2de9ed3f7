#pragma once

#include "facespan/body/body_follower.h"

namespace facespan {

// What is measured of players beside their pose.
struct PlayerExtras {
  bool fingers = false;
  bool actions = false;  // What the stages `motion` and `ball` read.
  bool ball = false;     // The footage's scene, with its balls and rims.
};

// Follows people who play with a ball. Immutable, so threads may share one.
class PlayerFollower : public BodyFollower {
 public:
  explicit PlayerFollower(PlayerExtras extras);

  // The main person throughout a short video, with the releases that the ball showed; empty if
  // there is nobody. It is kept in the work cache.
  Clip main_clip(const Path& video) const;
  Clip main_clip(const Image& photo) const;

 private:
  std::string method_;  // All that a result depends on, but for the video.
};

// A clip shows one action or one throw.
constexpr double kMaxClipSeconds = 60;

// Its length. Throws PhotoError if it cannot be read, or is longer than that.
double clip_seconds(const Path& video);

}  // namespace facespan
