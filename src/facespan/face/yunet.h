#pragma once

#include "facespan/face/detector.h"
#include "facespan/nets/network.h"

namespace facespan {

// The YuNet detector (Wu, Peng and Yu, 2023), run on a pyramid of the photo.
class YuNet : public Detector {
 public:
  YuNet(const Manifest& manifest, const SearchOptions& options)
      : Detector(options), network_(manifest) {}

 protected:
  std::vector<Face> search(const Image& photo, Search search) const override;

 private:
  // Every guess above `least_confidence` in one part of `image`, several for each face.
  std::vector<Face> guesses(const Image& image, const cv::Rect& tile, float least_confidence) const;

  // The face with landmarks that follow its tilt.
  Face levelled(const Image& photo, Face face) const;

  Network network_;
};

}  // namespace facespan
