#pragma once

#include "facespan/face/detect/detector.h"

namespace facespan {

// Everything that might be a face, for hiding: also doubtful, smaller, dark and sideways ones.
std::vector<Box> high_recall_search(const Image& photo, const Detector& detector,
                                    Picture picture = Picture::kPhoto);

}  // namespace facespan
