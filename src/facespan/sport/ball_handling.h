#pragma once

#include "facespan/body/clip.h"

namespace facespan {

// Where the roundest red or orange spot near a body is, and how surely it is a ball. Unlike
// find_flights() it needs no still camera. They follow the ball_cues() in a Moment.
std::vector<float> handling_cues(const Image& picture, const Pose& pose);

// From those: where the ball is held early and late in the clip, and how it moves about the body.
// Nothing for a clip that has no pictures.
std::optional<Vector> handling_features(ClipView clip);

}  // namespace facespan
