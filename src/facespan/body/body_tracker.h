#pragma once

#include "facespan/body/body_detector.h"
#include "facespan/body/pose.h"
#include "facespan/body/scene.h"
#include "facespan/media/cuts.h"
#include "facespan/media/video.h"

namespace facespan {

struct TrackedPose {
  int track = 0;  // Counted from zero, in the order in which they appear.
  Pose pose;
};

// What leads to bodies that are too small or too quick for the detector, or whose heads it does not
// know from behind.
struct BodyLeads {
  std::optional<std::vector<Box>> figures;  // The upright shapes that move, if the camera is still.
  std::optional<std::vector<Disc>> balls;   // The likeliest first, if they were looked for.
  bool is_same_view = false;  // As in the frame before, so that what looks like a cut may be none.
};

// Follows every body through the frames of one video; a photo is a video of one frame. Each pose
// says where to look in the next frame, so the detector only has to find newcomers, and searches a
// part of the picture each frame.
class BodyTracker {
 public:
  // As BodyDetector::find() and PoseEstimator::estimate(). Any thread may call them.
  using Detect = std::function<std::vector<BodyProposal>(const Image&, const Square&)>;
  using Estimate = std::function<Pose(const Image&, const Square&)>;

  BodyTracker(Detect detect, Estimate estimate)
      : detect_(std::move(detect)), estimate_(std::move(estimate)) {}

  // Takes every frame in turn, and gives its bodies in the order of their tracks.
  std::vector<TrackedPose> next(const Frame& frame, const BodyLeads& leads = {});

 private:
  struct Track {
    int number = 0;
    Pose pose;  // The latest.
    cv::Mat colours;
    double seen_at = -1;
    cv::Point2f step;  // By which it has lately moved in a frame.
  };

  void advance(const Frame& frame, bool searches, bool is_same_view);
  std::vector<TrackedPose> finish(const Frame& frame);
  std::vector<Square> next_windows(const Frame& frame);
  void follow_a_figure(const Frame& frame, std::span<const Box> figures);
  void follow_a_ball(const Frame& frame, const Disc& ball);
  void continue_tracks(const Frame& frame, std::vector<Pose> poses);
  void follow(const Frame& frame, const BodyProposal& proposal);
  void extend(Track& track, const Frame& frame, Pose pose) const;
  Track* holder_of(const Pose& pose, const Frame& frame);

  Detect detect_;
  Estimate estimate_;
  CutFinder cuts_;
  std::vector<Track> tracks_;  // Those in view or lately lost, the oldest first.
  int track_count_ = 0;
  Index frames_in_shot_ = 0;
  Index searches_in_shot_ = 0;
  double searched_at_ = 0;
  double previous_ = 0;  // The time of the frame before.
};

}  // namespace facespan
