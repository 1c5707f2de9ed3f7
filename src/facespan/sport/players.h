#pragma once

#include "facespan/body/footage.h"

namespace facespan {

// A body in one frame, in the view. Hidden joints are where the network guesses them.
struct Posture {
  Index frame = 0;
  double time = 0;
  int view = 0;
  cv::Point2f head, shoulders, hips;
  std::array<cv::Point2f, 2> wrists, ankles, toes;
  std::array<cv::Point2f, 2> arms;  // Where they meet the trunk.
  float knee_angle = NAN;           // In space, of the one that is bent more.
  float unit = NAN;                 // The radius of a ball beside it. Lengths below are in those.

  static Posture of(const Moment& moment, const Viewpoint& viewpoint);

  float floor() const { return std::fmax(ankles[0].y, ankles[1].y) + 0.6F * unit; }
  float highest_wrist() const { return std::fmin(wrists[0].y, wrists[1].y); }
  double from_hands(cv::Point2f place) const;
  double from_trunk(cv::Point2f place) const;

  // Along the floor. A camera sees that from a low angle, so a step up the picture is a long one.
  double distance_to(const Posture& other) const;

  // Whether it could be as far from the camera.
  bool is_level_with(const Disc& ball) const {
    return std::abs(std::log(ball.radius / unit)) < 0.55;
  }
};

struct Player {
  const BodyTrack* person = nullptr;
  std::vector<Posture> postures;  // In order.

  std::span<const Posture> during(TimeSpan span) const;
  const Posture* at(double time, double within) const;  // The nearest; null if none is so near.
};

// Everyone, by their tracks, also those who were not asked for. `footage` must have its scene.
std::vector<Player> players_in(const Footage& footage);

}  // namespace facespan
