#pragma once

#include "facespan/body/scene.h"
#include "facespan/nets/network.h"

namespace facespan {

// Finds balls and rims by how they look, with the small net that tools/court_net trains on rendered
// scenes. Immutable, so threads may share one.
class CourtDetector {
 public:
  CourtDetector();

  struct Found {
    std::vector<Disc> balls;  // In the picture, the likeliest first. Many are unlikely.
    std::vector<Disc> rims;
  };

  // What differs from the frames before and after, laid on this one, helps it to find a ball in
  // front of a crowd. A photo is its own neighbour.
  Found find(const Image& before, const Image& picture, const Image& after) const;

  // At the size at which the net sees a ball best.
  static Image working_copy(const Image& frame);

  static Manifest manifest();

 private:
  Network network_;
};

}  // namespace facespan
