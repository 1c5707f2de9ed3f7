#pragma once

#include "facespan/body/body_detector.h"
#include "facespan/body/footage.h"
#include "facespan/body/hand_estimator.h"
#include "facespan/body/pose_estimator.h"

namespace facespan {

struct BackedFrame;

// What is measured beside the pose.
struct BodyExtras {
  bool fingers = false;
  bool motion = false;
  std::vector<float> (*ball_cues)(const Image& picture, const Pose& pose) = nullptr;

  // These give the footage its scene. The balls in that also lead to the bodies that have them.
  std::function<Scene(const Path& video)> scene_of_video;
  std::function<Scene(const Image& photo)> scene_of_photo;
};

// Reads the face on a body: its name, "" for a stranger's, or nothing if no face can be made out.
using FaceNamer = std::function<std::optional<std::string>(const Image& picture, const Pose& pose)>;

// A time and a place in a video, in seconds and pixels.
struct Spot {
  double time = 0;
  cv::Point2f place;
};

struct Naming {
  FaceNamer namer;           // Unset, nobody is named.
  std::string person;        // If not empty, only the tracks of this name are kept.
  std::optional<Spot> spot;  // If set, only the body there is kept, and `person` names it.

  // What to say of footage in which no track was kept.
  std::string nobody() const;
};

// From a video or a photo to its people. Immutable, so threads may share one.
class BodyFollower {
 public:
  explicit BodyFollower(BodyExtras extras = {});

  // Throws PhotoError if the file cannot be read.
  Footage follow(const Path& path, const Naming& naming = {}) const;
  Footage follow(const Image& photo, const Naming& naming = {}) const;

 private:
  Footage follow(const std::function<std::optional<BackedFrame>()>& next, const Naming& naming,
                 Scene scene) const;

  BodyExtras extras_;
  BodyDetector detector_;
  PoseEstimator estimator_;
  std::optional<HandEstimator> hands_;
};

}  // namespace facespan
