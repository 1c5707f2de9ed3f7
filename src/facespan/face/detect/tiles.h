#pragma once

// The parts of an image that a convolutional detector is run on.

#include <span>
#include <vector>

#include "facespan/media/image.h"

namespace facespan {

// Overlapping parts that cover an image, which bound the memory of a run. A face too wide for their
// overlap is whole on the next level of a pyramid.
std::vector<cv::Rect> tiles_of(cv::Size image);

// The parts of those tiles that hold the boxes with their surroundings.
std::vector<cv::Rect> tiles_around(std::span<const Box> boxes, cv::Size image);

// Whether the box runs into a side of the tile that is not a side of the image.
bool is_cut(const Box& box, const cv::Rect& tile, cv::Size image);

}  // namespace facespan
