#pragma once

#include "facespan/body/angles.h"
#include "facespan/body/footage.h"

namespace facespan {

// A throw at the basket, measured from what happened until the ball left the hand.
struct Throw {
  struct Instant {
    Index frame = 0;
    double time = 0;
  };

  Side hand = kRightSide;
  std::optional<Instant> dip;  // When the knees were bent most; none if they were not seen.
  Instant release;
  std::vector<double> measures;  // As throw_measures() names them; NaN for what was not seen.
};

struct ThrowMeasure {
  std::string name;  // "elbow_at_release"
  std::string unit;
  std::optional<Joint> joint;

  double steps() const { return joint ? 10 : 1e3; }  // To which it is rounded.
};

// Each joint's angle and its rate, at the dip and at the release; the elbow's angle at the set
// point, where it is bent most; and the time from dip to release.
const std::vector<ThrowMeasure>& throw_measures();

// The throws of a clip, in order. A release is when the elbow straightens fastest with the wrist
// above the head. If the ball was captured too, no frame in which it is in the air is even looked
// at. A clip of one pose is taken to show a release.
std::vector<Throw> find_throws(ClipView all);

// The same for a track of any length. In a photo, only a hand above the shoulder makes a throw.
std::vector<Throw> find_throws(const Footage& footage, const BodyTrack& person);

// The stretch that holds a throw, with its wind-up and follow-through.
TimeSpan span_around(const Throw& motion);

// That part of the clip, with only what was seen. The throw is found in it again as it was.
Clip keypoints_around(ClipView clip, const Throw& motion);

// The angle on the side of the shooting hand. A leg that is hidden there is taken from the other
// side, as both bend alike.
double shooters_angle(const Skeleton& skeleton, Side hand, Joint joint);

}  // namespace facespan
