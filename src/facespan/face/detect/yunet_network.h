#pragma once

#include <span>
#include <vector>

#include "facespan/face/face.h"
#include "facespan/nets/network.h"

namespace facespan {

// The pixels of a face from which the network can be relied on to see it.
inline constexpr int kSurelySeen = 20;

// A part of one level of a photo's pyramid.
struct LevelTile {
  Image level;
  cv::Rect part;
};

std::vector<LevelTile> tiles_on(const Image& level, std::span<const cv::Rect> parts);

// Runs YuNet's network, and reads its outputs as candidates: several for each face.
class YuNetNetwork {
 public:
  explicit YuNetNetwork(const Manifest& manifest) : network_(manifest) {}

  // Those above `least_confidence` in one part of `image`.
  std::vector<Face> candidates(const Image& image, const cv::Rect& tile,
                               float least_confidence) const;

  // The same for several tiles, in the pixels of a photo of that size.
  std::vector<Face> candidates_in(std::span<const LevelTile> tiles, cv::Size photo,
                                  float least_confidence) const;

 private:
  Network network_;
};

// Non-maximum suppression that keeps the weighted mean of each group, whose landmarks are steadier
// than those of the best candidate alone.
std::vector<Face> weighted_nms(std::vector<Face> candidates);

}  // namespace facespan
