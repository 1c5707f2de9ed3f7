#pragma once

#include "facespan/sport/court_detector.h"

namespace facespan {

// The balls and rims in each frame of a video, and where the camera points. Throws PhotoError if
// it cannot be read.
Scene scene_of(const Path& video, const CourtDetector& detector);
Scene scene_of(const Image& photo, const CourtDetector& detector);

}  // namespace facespan
