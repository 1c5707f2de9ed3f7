#pragma once

#include "facespan/body/angles.h"
#include "facespan/body/footage.h"

namespace facespan {

// A throw at the basket. The body is measured from what happened until the ball left the hand.
struct Throw {
  struct Instant {
    Index frame = 0;
    double time = 0;  // In the video.
  };

  Side hand = kRightSide;
  std::optional<Instant> dip;  // When the knees were bent most; none if they were not seen.
  std::optional<Instant> set;  // Likewise for the elbow.
  Instant release;
  double speed = 1;              // As Moment::speed.
  std::vector<double> measures;  // As throw_measures() names them; NaN for what was not seen.

  double& measure(std::string_view name);
  double measure(std::string_view name) const;
};

struct ThrowMeasure {
  std::string name;  // "elbow_at_release"
  std::string unit;
  std::optional<Joint> joint;

  bool is_of_flight = false;  // It comes after the release, so nothing may be predicted from it.

  double steps() const { return unit.starts_with("°") ? 10 : 1e3; }  // To which it is rounded.
  std::string text(double value) const;  // "48°", "2.51 m"; "-" for NaN.
};

// Each joint's angle and its rate, at the dip and at the release; the elbow's angle at the set
// point, where it is bent most; the time from dip to release; and those of the ball's flight.
const std::vector<ThrowMeasure>& throw_measures();
Index position_of_measure(std::string_view name);

// The throws of a clip, in order, without their flights. Unless the clip has releases marked,
// a release is when the elbow straightens fastest with the wrist
// above the head. If the ball was captured too, no frame in which it is in the air is even looked
// at. A clip of one pose is taken to show a release.
std::vector<Throw> find_throws(ClipView all);

// The same for a track of any length, in a video of that speed. In a photo, only a hand above the
// shoulder makes a throw.
std::vector<Throw> find_throws(const Footage& footage, const BodyTrack& person, double speed = 1);

// The stretch that holds a throw, with its wind-up and follow-through.
TimeSpan span_around(double release, double speed);

// That part of the clip, with only what was seen. The throw is found in it again as it was.
Clip keypoints_around(ClipView clip, const Throw& motion);

// The angle on the side of the shooting hand. A leg that is hidden there is taken from the other
// side, as both bend alike.
double shooters_angle(const Skeleton& skeleton, Side hand, Joint joint);

}  // namespace facespan
