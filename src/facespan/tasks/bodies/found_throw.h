#pragma once

#include "facespan/pipeline/prediction.h"
#include "facespan/sport/shots.h"
#include "facespan/sport/throws.h"

namespace facespan {

struct ThrowPicture {
  std::string name;  // One of kThrowPictures.
  std::string jpeg;
};

constexpr std::array kThrowPictures{"dip", "set", "release", "flight"};

struct FoundThrow {
  Path path;
  std::string sample;                // Which recording of a table; else empty.
  std::optional<BodyTrack> shooter;  // For a video.
  Throw motion;
  Clip clip;  // Its keypoints_around(); empty for a row that a coach added to a sheet.
  std::optional<Prediction> prediction;

  std::optional<Shot> shot;           // If the ball was looked for.
  std::optional<ShotOutcome> seen;    // What the ball's way showed.
  std::optional<ShotOutcome> result;  // That, unless a user has said otherwise.
  std::vector<ThrowPicture> pictures;

  std::string recording;  // The same for all copies of the file that it was found in.
  std::string source;     // "game.mp4 at 0:12.3"
  std::string player;     // A name, or a track among several; empty for a lone, unnamed one.
  std::string day;        // What it is compared by.
  Path saved_as;          // Its file of keypoints, beside a sheet.
  std::vector<std::pair<std::string, std::string>> notes;  // Its cells in a user's own columns.

  bool was_followed() const { return shot && !shot->way.empty(); }

  // Whether the ball flew towards the camera or away, so that joints look straighter than they are.
  bool is_end_on() const {
    return !std::isnan(motion.measure("arc_height")) && std::isnan(motion.measure("release_angle"));
  }

  // The motion without what cannot be compared with throws from other spots.
  Throw comparable() const {
    Throw kept = motion;
    if (!is_end_on()) return kept;
    for (std::size_t i = 0; i < kept.measures.size(); ++i) {
      if (throw_measures()[i].joint) kept.measures[i] = NAN;
    }
    return kept;
  }
};

// For FoundThrow::recording, from the SHA-256 hash of its file.
std::string recording_of(const std::string& content, const std::string& sample);

}  // namespace facespan
