#pragma once

#include <memory>
#include <string>
#include <vector>

#include "facespan/face/face.h"

namespace facespan {

// Finds faces. Immutable, so threads may share one.
class Detector {
 public:
  virtual ~Detector() = default;

  // The faces from left to right, their boxes cut to the photo.
  std::vector<Face> find(const Image& photo) const;

  // Everything that might be a face, for hiding: also doubtful, smaller and sideways ones.
  std::vector<Box> find_generously(const Image& photo) const;

 protected:
  enum class Search { kUsual, kGenerous };

  virtual std::vector<Face> search(const Image& photo, Search search) const = 0;
};

// "haar" is OpenCV's cascade, which needs no download. Any other name is a network's, and an empty
// one is the default network.
std::shared_ptr<const Detector> load_detector(const std::string& name = "");

}  // namespace facespan
