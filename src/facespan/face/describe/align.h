#pragma once

#include <span>

#include "facespan/face/face.h"

namespace facespan {

// What a crop shows beyond the photo's edge.
enum class Border {
  kBlack,      // For pretrained encoders, as their publishers feed them. Streaks would make all
               // tightly cropped faces look alike to them.
  kContinued,  // The edge's own pixels, for descriptors that would take black for an outline.
};

// The photo turned, scaled and shifted so that `landmarks` come as near as they can to `places` in
// an image of `size`.
Image aligned(const Image& photo, const Landmarks& landmarks, std::span<const cv::Point2f> places,
              cv::Size size, Border border = Border::kBlack);

// The face upright in a square of `side` pixels, framed from brow to chin as ArcFace and SFace
// frame it.
Image aligned_face(const Image& photo, const Face& face, int side, Border border = Border::kBlack);

// Where the face is in a crop that is framed so. One that is not square has lost or gained at both
// sides, as ArcFace's crops of 96 x 112 have.
Face face_of_crop(cv::Size crop);

}  // namespace facespan
