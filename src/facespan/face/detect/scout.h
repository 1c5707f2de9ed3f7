#pragma once

// The first level of a large picture's pyramid is most of the work, and most of it shows no face.
// So it is scouted at half its size, and searched only around what is hinted at there.

#include "facespan/face/detect/detector.h"
#include "facespan/face/detect/yunet_network.h"

namespace facespan {

// The pixels of a face, on the half, from which the scout's own word stands.
inline constexpr float kClearToScout = 32;

// Whether a first level of that length may be scouted, where faces of `least_face` pixels of the
// photo are asked for. With 0, no size is.
bool suits_scouting(const Image& photo, int level_length, int least_face);

// Nearly the candidates of all the tiles of `level`, in the pixels of a photo of that size.
std::vector<Face> scouted(const YuNetNetwork& network, const Image& level, const Image& half,
                          cv::Size photo, float least_confidence, Picture picture);

}  // namespace facespan
