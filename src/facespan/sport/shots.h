#pragma once

#include "facespan/body/footage.h"
#include "facespan/sport/hoop.h"

namespace facespan {

// A ball that left someone's hands towards the hoop. Times are the video's.
struct Shot {
  int track = 0;  // The shooter's.
  Side hand = kRightSide;
  Flight flight;
  Index release = 0;        // The last frame with the ball in hand.
  TimeSpan shown;           // Of that frame.
  double release_time = 0;  // Between that frame and the next.
  double speed = 1;         // Of the video, there.

  std::vector<BallDetection> way;  // From the release on, with the bounces on the rim.
  std::optional<Hoop> hoop;
  std::optional<ShotOutcome> outcome;

  // In degrees from the level, and in metres. NaN for what cannot be told from this side.
  double release_angle = NAN;
  double release_height = NAN;
  double arc_height = NAN;  // Of the top of the flight, over the release.
  double entry_angle = NAN;
};

struct ShotOptions {
  std::optional<Box> hoop;      // In the first frame. By default it is found from the flights.
  std::optional<double> speed;  // By default it is found from how the ball falls.
};

struct Shots {
  std::vector<Shot> shots;  // In order.
  double speed = 1;         // As it was taken to be.
  double seen_speed = NAN;  // As the balls fell.

  // Whether they differ by more than the ball's size and its blur can explain.
  static bool differ(double speed, double other) {
    return std::abs(std::log(speed / other)) > 0.22;
  }
};

// `footage` must have its scene.
Shots find_shots(const Footage& footage, const ShotOptions& options = {});

// Marks the shot's release in a clip of its shooter, and gives the moments around it their speed.
void mark_release(Clip& clip, const Shot& shot);

}  // namespace facespan
