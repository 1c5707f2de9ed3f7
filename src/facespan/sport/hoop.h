#pragma once

#include "facespan/sport/flight.h"

namespace facespan {

constexpr float kRimRadius = 1.9F;  // In the ball's radii.

// The rim, in a view.
struct Hoop {
  cv::Point2f centre;
  float radius = 0;
  float confidence = 1;

  bool is_sure() const { return confidence > 0.3; }

  // Of a box around the rim in a frame. One that is too high for that holds the net as well.
  static Hoop in(const Box& box, const Viewpoint& viewpoint);
  Box box(const Viewpoint& viewpoint) const;  // In that frame.
};

// The rims that the detector keeps finding around that frame, where they are then; the surest
// first.
std::vector<Hoop> hoops_at(const Scene& scene, Index frame);

}  // namespace facespan
