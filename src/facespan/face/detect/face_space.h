#pragma once

#include "facespan/face/detect/detector.h"

namespace facespan {

// What a PCA of grey pictures knows. Pixels are in [0, 1], row by row.
struct FaceSpace {
  cv::Size window;
  Vector mean;
  Matrix axes;         // Orthonormal rows.
  float variance = 0;  // Of the training pictures, along all axes, kept or not.
};

// Finds what lies near a face space (Turk and Pentland, 1991), with no network. A window slides
// over the photo at many sizes. Its score, of which less is better, is its reconstruction error,
// times its distance from the mean, over its variance: so flat areas lose.
class FaceSpaceDetector : public Detector {
 public:
  FaceSpaceDetector(const FaceSpace& space, const SearchOptions& options);

  // For each place of the window's top left corner in a grey picture. Floats.
  cv::Mat scores(const Image& gray) const;

  std::vector<Face> search(const Image& photo, const SearchPlan& plan) const override;

 private:
  std::vector<Face> candidates(const Image& gray, const Image& skin, double size) const;

  cv::Mat mean_;
  std::vector<cv::Mat> axes_;
  double usual_score_;
};

}  // namespace facespan
