#pragma once

// From footage or keypoints to its throws, each measured and perhaps judged.

#include "facespan/sport/play.h"
#include "facespan/sport/player_follower.h"
#include "facespan/tasks/bodies/found_throw.h"

namespace facespan {

struct ThrowSearch {
  Naming naming;
  ShotOptions shots;
  bool ball = true;  // Without it, throws are found by the arm alone.

  // With a model of actions, a throw counts only while its timeline says `action`.
  std::optional<TrainedModel> actions;
  std::string action;

  std::optional<TrainedModel> outcomes;  // A model of `throw`, to judge each.
  bool fingers = true;

  void validate() const;  // Throws InputError if a model is of the wrong kind.
};

// What was found out about a video as a whole.
struct PracticeVideo {
  Path path;
  std::vector<BodyTrack> people;
  double speed = 1;  // These two as in Play.
  double seen_speed = NAN;
  std::optional<Box> hoop;
  std::vector<std::string> notes;  // What a reader of its throws should know.
};

// The shots of the people who were asked for, measured and in order.
std::vector<FoundThrow> throws_in(const Play& play);

// Tells the throws which file they were found in.
void mark_source(std::span<FoundThrow> throws, const Path& path);

// What a reader should know of the video's speed, its ball and its rim.
std::vector<std::string> notes_on(const Play& play);

class ThrowFinder {
 public:
  explicit ThrowFinder(ThrowSearch options);

  struct Found {
    std::vector<FoundThrow> throws;  // In the order of their recordings or times.
    std::optional<Footage> footage;  // For a video or a photo.
    std::optional<PracticeVideo> video;
    std::string nothing = "no throw";  // What to say if it has none.
  };

  // In a video, a photo of a release, or a file of keypoints. Throws PhotoError if it cannot be
  // read.
  Found find(const Path& path);

  void judge(FoundThrow& found) const;  // Gives it its prediction, if there is a model.

 private:
  std::vector<FoundThrow> in_keypoints(const Path& path) const;
  Found in_pictures(const Path& path);
  void keep_to_action(const Footage& footage, std::vector<FoundThrow>& throws) const;

  ThrowSearch options_;
  std::optional<PlayerFollower> follower_;  // Loaded for the first picture.
};

}  // namespace facespan
