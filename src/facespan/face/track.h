#pragma once

#include <vector>

#include "facespan/face/face.h"
#include "facespan/face/face_reader.h"
#include "facespan/media/video.h"

namespace facespan {

// One face, followed through one shot of a video: an appearance.
struct Track {
  // Where the detector found it.
  struct Sighting {
    Index frame = 0;
    TimeSpan shown;
    Face face;
    Vector measures;  // See FollowOptions.
  };
  // One of the few frames in which it was studied.
  struct Look {
    double time = 0;
    Face face;
    Image picture;     // See face_picture().
    Image aligned;     // Of kCropSide pixels.
    Vector embedding;  // Empty with no encoder.
  };

  int number = 0;                   // From 1, in the order in which tracks end.
  std::vector<Sighting> sightings;  // In the order of time, never empty.
  std::vector<Look> looks;          // The clearest first, never empty.

  // The faces that were on screen with it and end later, as far as they are known by now.
  std::vector<EmbeddedFace> companions;

  TimeSpan span() const { return {sightings.front().shown.start, sightings.back().shown.end}; }
  bool covers(Index frame) const {
    return sightings.front().frame <= frame && frame <= sightings.back().frame;
  }

  // Of its clearest look.
  const Face& face() const { return looks.front().face; }

  // The mean of the clear looks, or of all if none is clear, at unit length.
  Vector embedding() const;

  // In a frame that it covers. Between two sightings it moves evenly.
  Face face_in(Index frame) const;

  // The mean of the measures taken within `span`, or else those of the nearest sighting.
  Vector mean_measures(TimeSpan span) const;
};

}  // namespace facespan
