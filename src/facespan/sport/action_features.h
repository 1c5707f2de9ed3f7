#pragma once

#include "facespan/body/clip.h"

namespace facespan {

// The least, the greatest and the rate of change over the clip of: the heights of the joints, their
// places in the body's own frame, their angles, and the distances between left and right. None
// depends on where the body is or how large. Unless `sides` keeps left and right apart, each pair
// is given as the lesser and the greater, so an action is the same with either hand.
Vector pose_features(ClipView clip, bool sides);

// The same three of the signs of a ball; nothing for a clip that has no pictures.
std::optional<Vector> ball_features(ClipView clip);

// Whether the body has the ball that CourtDetector finds, where, and how it moves about the body.
// Nothing for a clip that has no pictures.
std::optional<Vector> possession_features(ClipView clip);

// The mean of the moments' motion; nothing if none has any.
std::optional<Vector> motion_features(ClipView clip);

}  // namespace facespan
