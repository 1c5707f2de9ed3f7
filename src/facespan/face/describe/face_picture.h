#pragma once

#include "facespan/media/image.h"

namespace facespan {

// The side of the aligned crops that are written for training.
constexpr int kCropSide = 160;

// As boxes are reported.
inline cv::Rect whole_pixels(const Box& box) { return {cv::Point(box.tl()), cv::Point(box.br())}; }

// A small square of the photo around a face's box, with room for the head, for people to look at.
Image face_picture(const Image& photo, const Box& box);

}  // namespace facespan
