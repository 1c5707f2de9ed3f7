#pragma once

#include "facespan/face/detect/detector.h"
#include "facespan/nets/network.h"

namespace facespan {

// The YuNet detector (Wu, Peng and Yu, 2023), run on a pyramid of the photo.
class YuNet : public Detector {
 public:
  YuNet(const Manifest& manifest, const SearchOptions& options)
      : Detector(options), network_(manifest) {}

  bool finds_landmarks() const override { return true; }

 protected:
  std::vector<Face> search(const Image& photo, Search search) const override;

  // It finds most faces upside down too, with wrong landmarks and a confidence of up to 0.9.
  std::optional<Righting> righting() const override {
    return Righting{.likely = 0.85F, .sure = 0.91F, .side = 640};
  }

 private:
  // What a search for faces to hide takes, of a candidate whose size is that share of its photo.
  static float least_to_hide(float share, Purpose purpose);

  using Tile = std::pair<Image, cv::Rect>;  // A level of the pyramid, and a part of it.
  static std::vector<Tile> on(const Image& level, std::span<const cv::Rect> parts);

  // Every candidate above `least_confidence` in one part of `image`, several for each face.
  std::vector<Face> candidates(const Image& image, const cv::Rect& tile,
                               float least_confidence) const;

  // The same for several tiles, in the pixels of a photo of that size.
  std::vector<Face> candidates_in(std::span<const Tile> tiles, cv::Size photo,
                                  float least_confidence) const;

  // Whether a first level of that length may be searched with the next function.
  bool may_scout(const Image& photo, int first, Search search) const;

  // Nearly the same as for all the tiles of `level`, with `half` of it as a guide.
  std::vector<Face> scouted(const Image& level, const Image& half, cv::Size photo,
                            float least_confidence, Picture picture) const;

  // The face with landmarks that follow its tilt. With `rough`, they are placed anew in any case.
  Face levelled(const Image& photo, Face face, bool rough) const;

  Network network_;
};

}  // namespace facespan
