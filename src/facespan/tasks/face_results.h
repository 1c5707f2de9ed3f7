#pragma once

// What the tasks on photos and videos give.

#include <functional>

#include "facespan/face/match/verdicts.h"
#include "facespan/media/passed_over.h"
#include "facespan/media/video.h"

namespace facespan {

// How a face looks, which need not be how its owner feels.
struct Expression {
  std::vector<std::pair<std::string, float>> probabilities;  // Of each of the model's classes.
  Index best = 0;

  std::string text(Index which) const;  // "happy 80 %"
};

// A face in a photo or a frame, or its appearance in a video. Each task fills in its own part.
struct FaceResult {
  Face face;
  Vector embedding;
  std::optional<Identity> identity;
  std::optional<Expression> expression;
  bool stays_bare = false;  // In a blurred copy.

  int track = 0;                 // In a video, from 1.
  std::optional<TimeSpan> span;  // Of an appearance.
  double time = 0;               // Of an appearance's clearest frame, in which `face` lies.

  std::string caption() const;  // Its name or its expression; empty if it has neither.
};

struct VideoSummary {
  Index frames = 0;
  double seconds = 0;
};

struct FileResult {
  Path path;
  Index input = 0;                // The position of the input that it is, or lies in.
  std::vector<FaceResult> faces;  // From left to right, or a video's appearances as they begin.
  std::optional<VideoSummary> video;
  std::string error;  // Why it was skipped, if it was.
  std::string flaw;   // What of it was not read: a part of a video, or a photo's further pages.
  PassedOver passed_over;  // Of the whole batch, with its last file.
};

struct FrameResult {
  Path path;
  Index input = 0;
  Index number = 0;
  double time = 0;
  std::vector<FaceResult> faces;
};

// Hears of results as they come, one at a time and in order. Any of these may be left unset.
struct BatchObserver {
  std::function<void(const FileResult&)> on_file;  // If it is set, the BatchResult keeps no files.
  std::function<void(const Path&, const FaceResult&)> on_appearance;  // When it ends.
  std::function<void(const FrameResult&)> on_frame;
  std::function<void(const Path&)> on_camera;  // When it starts. stop_cameras() ends it.
};

struct BatchResult {
  std::vector<FileResult> files;
  PassedOver passed_over;
};

}  // namespace facespan
