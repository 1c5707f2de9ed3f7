#pragma once

#include "facespan/face/face.h"

namespace facespan {

// The photo after one, two or three quarter turns clockwise.
Image quarter_turned(const Image& photo, int turns);

// Where a face that was found in quarter_turned(photo, turns) lies in the photo, which has the size
// `photo`. Its landmarks keep their order, so aligning by them gives an upright crop.
Face turned_back(Face face, int turns, cv::Size photo);

}  // namespace facespan
