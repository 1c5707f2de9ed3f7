#pragma once

// The first level of a large picture's pyramid is most of the work, and most of it shows no face.
// So a coarse pass goes over it at half its size, and it is searched only around the hints of that.

#include "facespan/face/detect/detector.h"
#include "facespan/face/detect/yunet_network.h"

namespace facespan {

// The pixels of a face, on the half, from which the coarse pass's result is final.
inline constexpr float kClearWhenCoarse = 32;

// Whether a first level of that length may have a coarse pass, where faces of `least_face` pixels
// of the photo are asked for. With 0, no size is.
bool suits_coarse_pass(const Image& photo, int level_length, int least_face);

// Nearly the candidates of all the tiles of `level`, in the pixels of a photo of that size.
std::vector<Face> coarse_to_fine(const YuNetNetwork& network, const Image& level, const Image& half,
                                 cv::Size photo, float least_confidence, Picture picture);

}  // namespace facespan
