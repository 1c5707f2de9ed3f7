#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "facespan/face/face.h"
#include "facespan/face/network_options.h"
#include "facespan/media/reduced_photo.h"

namespace facespan {

// A frame of a video is known to be upright, and what is missed in one is seen in the next.
enum class Picture { kPhoto, kFrame };

// What a network's face must reach, unless a plan says otherwise.
constexpr float kUsualConfidence = 0.65F;

// From so many pixels in a reduced photo, a face embeds as well as in the whole one.
constexpr float kLeastReducedFace = 64;

// How one search is made. A detector ignores what its method has no use for.
struct SearchPlan {
  Picture picture = Picture::kPhoto;
  int least_face = 0;        // It may save time by missing faces of fewer pixels.
  bool exhaustive = false;   // Takes no short cut in a large photo.
  double magnification = 1;  // Above 1 it looks closer, and so finds smaller faces.
  bool needs_landmarks = true;

  // The photo was shrunk so many times. Faces below kLeastReducedFace are then left to refined().
  int reduction = 1;

  // For a face whose size is that share of its photo, in place of the usual confidence of a
  // network.
  std::function<float(float share)> least_confidence;
  bool lenient = false;  // The same for the other detectors, whose confidences mean other things.
};

// A face of a reduced photo, with pixels that show it well enough to describe it.
struct FaceView {
  Face face;  // In the pixels of the whole photo.
  Image image;
  Face in_image;
};

// Finds faces. Immutable, so threads may share one.
class Detector {
 public:
  explicit Detector(const SearchOptions& options = {});
  virtual ~Detector() = default;

  // The faces from left to right, their boxes cut to the photo. If the photo lies on its side or
  // upside down, they are still in its own frame, and their landmarks are turned as they are.
  std::vector<Face> find(const Image& photo) const;

  // The same for a photo that was reduced only if searches_at_half_size().
  std::vector<FaceView> find_in_reduced(const ReducedPhoto& photo) const;
  virtual bool searches_at_half_size(int /*longest_side*/) const { return false; }

  // As find(), but quicker, for a frame of a video.
  std::vector<Face> find_in_frame(const Image& frame) const;

  // As find(), whatever their size and number.
  std::vector<Face> find_all(const Image& photo) const;

  // The face in a box that a user gave: that box, with the landmarks that are found or usual there.
  Face face_in(const Image& photo, const Box& box) const;

  // The faces that are upright in the photo as it lies, unsorted and with no quality.
  virtual std::vector<Face> search(const Image& photo, const SearchPlan& plan) const = 0;

  // If not, each face gets the landmarks that are usual in its box.
  virtual bool finds_landmarks() const { return false; }

 protected:
  // How to tell from a detector's confidences which way up a photo is.
  struct Righting {
    float likely = 0;  // What reaches this is a face, but may be the wrong way up.
    float sure = 0;    // What reaches this is an upright face.
    int side = 0;      // The length at which a photo with no likely face is tried each way up.
  };

  // With none, every photo is taken to be upright.
  virtual std::optional<Righting> righting() const { return std::nullopt; }

  // The face with its landmarks placed anew, as they came from a smaller copy of the photo.
  virtual Face refined(const Image& /*photo*/, const Face& face) const { return face; }

  const SearchOptions& options() const { return options_; }

 private:
  std::vector<Face> search_any_way_up(const Image& photo, const SearchPlan& plan) const;

  // The quarter turns clockwise, from 0 to 3, after which a small picture shows faces best.
  int best_turns(const Image& sample) const;

  SearchPlan plan_for(Picture picture) const;  // By the options.
  std::vector<Face> wanted(std::vector<Face> faces) const;

  SearchOptions options_;
};

}  // namespace facespan
