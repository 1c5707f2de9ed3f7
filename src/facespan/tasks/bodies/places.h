#pragma once

#include "facespan/body/body_follower.h"
#include "facespan/sport/shots.h"

namespace facespan {

// Places in a video, as users type them. These throw InputError, which names the option.
Spot parse_spot(const std::string& text);  // "12.5,320,200" or "1:02.5,320,200"

// `hoop` is "600,175,38,10", or with the time of its frame "1:02.5,600,175,38,10", or empty.
ShotOptions shot_options(const std::string& hoop, std::optional<double> speed);

}  // namespace facespan
