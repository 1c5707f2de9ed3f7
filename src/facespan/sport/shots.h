#pragma once

#include "facespan/body/clip.h"
#include "facespan/sport/hoop.h"
#include "facespan/sport/outcome.h"

namespace facespan {

struct Play;

// A ball that left someone's hands towards the hoop. Times are the video's.
struct Shot {
  int track = 0;  // The shooter's.
  Side hand = kRightSide;
  Index release = 0;        // The last frame with the ball in hand.
  TimeSpan shown;           // Of that frame.
  double release_time = 0;  // Between that frame and the next.
  double speed = 1;         // Of the video, there.

  std::optional<Flight> flight;  // None if the ball was lost too soon.
  std::vector<BallDetection>
      way;  // From the release on, with the bounces on the rim. May be empty.
  std::optional<Hoop> hoop;
  std::optional<ShotOutcome> outcome;

  // Set, unguarded and after a pause. None if the time before it is not shown.
  std::optional<bool> is_free_throw;

  // In degrees from the level, and in metres. NaN for what cannot be told from this side.
  double release_angle = NAN;
  double release_height = NAN;
  double arc_height = NAN;  // Of the top of the flight, over the release.
  double entry_angle = NAN;
};

// The box around the rim, as a user gave it.
struct GivenHoop {
  Box box;
  std::optional<double> time;  // By default it is of the first frame.
};

struct ShotOptions {
  std::optional<GivenHoop> hoop;  // By default it is found in the picture.
  std::optional<double> speed;    // By default it is found from how the ball falls.
};

// For Play, which must have all its other parts.
std::vector<Shot> find_shots(const Play& play);

// Marks the shot's release in a clip of its shooter, and gives the moments around it their speed.
void mark_release(Clip& clip, const Shot& shot);

}  // namespace facespan
