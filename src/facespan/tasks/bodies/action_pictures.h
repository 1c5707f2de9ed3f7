#pragma once

#include "facespan/tasks/bodies/actions.h"

namespace facespan {

// Gives each player a picture of each stretch of their timeline.
void take_pictures(const Path& video, const Play& play, std::span<PlayerActions> people);

// Writes a copy of the video with the bodies and what they do, the ball and the rim.
void write_with_actions(const Path& video, const Play& play, std::span<const PlayerActions> people,
                        const Path& copy);

}  // namespace facespan
