#pragma once

#include "facespan/sport/possession.h"
#include "facespan/sport/shots.h"

namespace facespan {

// What the players and the ball do in a video. Its parts point into each other and into `footage`,
// which must have its scene.
struct Play {
  explicit Play(const Footage& filmed, const ShotOptions& given = {});
  Play(const Play&) = delete;
  Play& operator=(const Play&) = delete;

  const Player& player(int track) const { return players[track - 1]; }

  // So many seconds of life before and after a time of the video.
  TimeSpan around(double time, double before, double after) const {
    return {time - before / speed, time + after / speed};
  }

  // The one that was given, or that the nearest shot went to, or else the surest. None out of view.
  std::optional<Box> rim_in(Index frame) const;

  const Footage& footage;
  ShotOptions options;
  std::vector<Player> players;
  Scene scene;  // Without the ball's look-alikes.
  std::vector<Flight> flights;
  double seen_speed = NAN;  // Of the video, as the balls fell. NaN if none was seen well.
  double speed = 1;         // As it was taken to be.
  std::vector<BallPath> paths;
  std::vector<Possession> possessions;
  std::vector<Shot> shots;  // In order, and everyone's.
};

}  // namespace facespan
