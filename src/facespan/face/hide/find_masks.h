#pragma once

// What else must be hidden, beside the faces that the usual search has found.

#include <map>

#include "facespan/face/hide/mask.h"
#include "facespan/face/track/follow.h"

namespace facespan {

Mask mask_of(const Face& face);
Mask mask_of(const Track& track);

// Adds to the hidden ones everything else in the photo that may be a face.
void add_doubtful_masks(Masks& masks, const Image& photo, const Detector& detector);

// The same for a video.
class DoubtfulFaces {
 public:
  // Has `options` search every frame and report to this. Both it and `detector` must outlive them.
  DoubtfulFaces(const Detector& detector, FollowOptions& options);

  // Adds what was seen since the last call. One bare frame would give a person away, so it also
  // makes each hidden mask last from a moment before its face is seen until a moment after.
  void complete(Masks& masks);

 private:
  struct Sighting {
    TimeSpan shown;
    Face face;
    bool is_convincing = false;
  };

  void search(const Frame& frame, int shot, std::span<const Track::Detection> found);
  void add_glimpse(const Track& track);
  TimeSpan shot_at(double time) const;

  const Detector& detector_;
  std::map<int, TimeSpan> shots_;
  std::vector<Sighting> sightings_;
  double next_search_ = 0;
  int length_ = 1;  // Of a frame.
};

}  // namespace facespan
