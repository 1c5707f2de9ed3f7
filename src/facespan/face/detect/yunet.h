#pragma once

#include "facespan/face/detect/detector.h"
#include "facespan/face/detect/yunet_network.h"

namespace facespan {

// The YuNet detector (Wu, Peng and Yu, 2023), run on a pyramid of the photo.
class YuNet : public Detector {
 public:
  YuNet(const Manifest& manifest, const SearchOptions& options)
      : Detector(options), network_(manifest) {}

  bool finds_landmarks() const override { return true; }

  std::vector<Face> search(const Image& photo, const SearchPlan& plan) const override;
  bool searches_at_half_size(int longest_side) const override;

 protected:
  Face refined(const Image& photo, const Face& face) const override;

  // It finds most faces upside down too, with wrong landmarks and a confidence of up to 0.9.
  std::optional<Righting> righting() const override {
    return Righting{.likely = 0.85F, .sure = 0.91F, .side = 640};
  }

 private:
  // The face with landmarks that follow its tilt. With `rough`, they are placed anew in any case.
  // `turn`, in radians, is that of a photo which does not lie upright.
  Face levelled(const Image& photo, Face face, bool rough, float turn = 0) const;

  YuNetNetwork network_;
};

}  // namespace facespan
