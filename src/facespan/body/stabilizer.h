#pragma once

#include "facespan/body/scene.h"
#include "facespan/media/cuts.h"

namespace facespan {

// Finds how a camera has shifted, turned and zoomed, by aligning the edges of each
// frame with those of a key frame (Lucas and Kanade, 1981).
class Stabilizer {
 public:
  // Each takes every frame in turn, all of one size. For next(), a view lasts while the camera
  // stays nearly still. For follow(), it lasts through any pan, until a cut.
  Viewpoint next(const Image& picture, double time);
  Viewpoint follow(const Image& picture);

 private:
  using Pyramid = std::vector<cv::Mat1f>;  // The finest first.

  struct Edge {
    cv::Point2f place;
    cv::Point2f gradient;
    float brightness = 0;
  };

  void take_edges(const Pyramid& pyramid);
  double align(const Pyramid& pyramid, cv::Matx23f& to_frame) const;
  double align(const cv::Mat1f& picture, int level, cv::Matx23f& to_frame) const;

  std::vector<std::vector<Edge>> edges_;  // For each level, as they lie in the view.
  Viewpoint viewpoint_;
  double known_at_ = 0;

  CutFinder cuts_;
  cv::Matx23f step_;       // By which the viewpoint last changed.
  bool was_lost_ = false;  // These two are of the frame before.
  bool was_cut_ = false;
};

}  // namespace facespan
