#pragma once

// From footage or keypoints to its throws, each measured and perhaps judged.

#include "facespan/body/body_follower.h"
#include "facespan/body/throws.h"
#include "facespan/pipeline/prediction.h"

namespace facespan {

struct FoundThrow {
  Path path;
  std::string sample;                // Which recording of a table; else empty.
  std::optional<BodyTrack> shooter;  // For a video.
  Throw motion;
  Clip clip;  // Its keypoints_around().
  std::optional<Prediction> prediction;
};

struct ThrowSearch {
  Naming naming;

  // With a model of actions, a throw counts only while its timeline says `action`.
  std::optional<TrainedModel> actions;
  std::string action;

  std::optional<TrainedModel> outcomes;  // A model of `throw`, to judge each.
  bool fingers = true;

  void validate() const;  // Throws InputError if a model is of the wrong kind.
};

class ThrowFinder {
 public:
  explicit ThrowFinder(ThrowSearch options);

  struct Found {
    std::vector<FoundThrow> throws;  // In the order of their recordings or times.
    bool has_people = true;
    std::string flaw;  // As VideoReader::flaw().
  };

  // In a video, a photo of a release, or a file of keypoints. Throws PhotoError if it cannot be
  // read.
  Found find(const Path& path);

 private:
  std::vector<FoundThrow> throws_of(const Path& path, const Footage& footage,
                                    const BodyTrack& person) const;
  FoundThrow judged(FoundThrow found) const;

  ThrowSearch options_;
  std::optional<BodyFollower> follower_;  // Loaded for the first picture.
};

}  // namespace facespan
