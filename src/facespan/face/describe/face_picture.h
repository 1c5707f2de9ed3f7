#pragma once

#include "facespan/face/face.h"

namespace facespan {

// The side of the aligned crops that are written for training.
constexpr int kCropSide = 160;

// That of a face_picture().
constexpr int kPictureSide = 112;

// As boxes are reported.
inline cv::Rect whole_pixels(const Box& box) { return {cv::Point(box.tl()), cv::Point(box.br())}; }

// A small square with the face's box in its middle and room for the head, black beyond the photo's
// edge. People look at it, and an encoder does when the photo is gone.
Image face_picture(const Image& photo, const Box& box);

// The part of the photo that it shows.
cv::Rect picture_square(const Box& box);

// That of a picture from a gallery of format 2 or 3, which was slid inward from the photo's edge.
cv::Rect slid_picture_square(const Box& box, cv::Size photo);

// The face in the pixels of the picture that shows `square`.
Face face_in_picture(Face face, const cv::Rect& square);

}  // namespace facespan
