#pragma once

#include <memory>
#include <string>
#include <vector>

#include "facespan/face/face.h"

namespace facespan {

// Which faces to look for. Zero is no limit.
struct SearchOptions {
  int min_size = 0;  // Of a box's longer side, in pixels.
  int max_size = 0;
  int count = 0;  // Keeps no more than so many, the most confident.

  // For a search in face space.
  double step = 1.1;  // From one size of the window to the next.
  bool skin = false;  // Passes over places with hardly any skin colour.

  void validate() const;
};

// Finds faces. Immutable, so threads may share one.
class Detector {
 public:
  explicit Detector(const SearchOptions& options = {});
  virtual ~Detector() = default;

  // The faces from left to right, their boxes cut to the photo.
  std::vector<Face> find(const Image& photo) const;

  // The same, whatever their size and number.
  std::vector<Face> find_all(const Image& photo) const;

  // The face in a box that a user gave: that box, with the landmarks that are found or usual there.
  Face face_in(const Image& photo, const Box& box) const;

  // Everything that might be a face, for hiding: also doubtful, smaller and sideways ones.
  std::vector<Box> find_generously(const Image& photo) const;

  // If not, each face gets the landmarks that are usual in its box.
  virtual bool finds_landmarks() const { return false; }

 protected:
  enum class Search {
    kUsual,
    kWanted,  // As usual, but it may save time by missing faces that the options leave out.
    kGenerous,
  };

  virtual std::vector<Face> search(const Image& photo, Search search) const = 0;
  const SearchOptions& options() const { return options_; }

 private:
  std::vector<Face> tidily(const Image& photo, Search kind) const;

  SearchOptions options_;
};

// "haar" is OpenCV's cascade, which needs no download. Any other name is a network's, and an empty
// one is the default network.
std::shared_ptr<const Detector> load_detector(const std::string& name = "",
                                              const SearchOptions& options = {});

}  // namespace facespan
