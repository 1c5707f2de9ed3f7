#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "facespan/face/face.h"
#include "facespan/face/network_options.h"

namespace facespan {

// A frame of a video is known to be upright, and what is missed in one is seen in the next.
enum class Picture { kPhoto, kFrame };

// Finds faces. Immutable, so threads may share one.
class Detector {
 public:
  explicit Detector(const SearchOptions& options = {});
  virtual ~Detector() = default;

  // The faces from left to right, their boxes cut to the photo. If the photo lies on its side or
  // upside down, they are still in its own frame, and their landmarks are turned as they are.
  std::vector<Face> find(const Image& photo) const;

  // The same, but quicker, for a frame of a video.
  std::vector<Face> find_in_frame(const Image& frame) const;

  // As find(), whatever their size and number.
  std::vector<Face> find_all(const Image& photo) const;

  // The face in a box that a user gave: that box, with the landmarks that are found or usual there.
  Face face_in(const Image& photo, const Box& box) const;

  // Everything that might be a face, for hiding: also doubtful, smaller, dark and sideways ones.
  std::vector<Box> find_generously(const Image& photo, Picture picture = Picture::kPhoto) const;

  // If not, each face gets the landmarks that are usual in its box.
  virtual bool finds_landmarks() const { return false; }

 protected:
  enum class Purpose {
    kUsual,
    kWanted,  // As usual, but it may save time by missing faces that the options leave out.
    kGenerous,
    kSecondLook,  // After a generous search, for what that missed: it may be coarser and stricter.
    kHiding,      // As usual, but as a part of a generous search, so with no short cuts in a photo.
  };

  struct Search {
    Purpose purpose = Purpose::kUsual;
    Picture picture = Picture::kPhoto;
  };

  // How to tell from a detector's confidences which way up a photo is.
  struct Righting {
    float likely = 0;  // What reaches this is a face, but may be the wrong way up.
    float sure = 0;    // What reaches this is an upright face.
    int side = 0;      // The length at which a photo with no likely face is tried each way up.
  };

  // The faces that are upright in the photo as it lies.
  virtual std::vector<Face> search(const Image& photo, Search search) const = 0;

  // With none, every photo is taken to be upright.
  virtual std::optional<Righting> righting() const { return std::nullopt; }

  const SearchOptions& options() const { return options_; }

 private:
  std::vector<Face> search_any_way_up(const Image& photo, Search kind) const;

  // The quarter turns clockwise, from 0 to 3, after which a small picture shows faces best.
  int best_turns(const Image& sample) const;

  std::vector<Face> wanted(std::vector<Face> faces) const;

  SearchOptions options_;
};

}  // namespace facespan
