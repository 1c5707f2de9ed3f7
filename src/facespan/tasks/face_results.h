#pragma once

// What the tasks on photos and videos give.

#include <functional>

#include "facespan/face/hide/mask.h"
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

  int track = 0;                 // In a video, from 1.
  std::optional<TimeSpan> span;  // Of an appearance.
  double time = 0;               // Of an appearance's clearest frame, in which `face` lies.

  std::string caption() const;  // Its name or its expression; empty if it has neither.
};

struct VideoSummary {
  Index frames = 0;
  double seconds = 0;
};

// What embed() says of a photo, so that its faces can stand in for it.
struct PhotoSource {
  std::string fingerprint;  // A hash of its pixels.
  cv::Size size;
};

struct FileResult {
  Path path;
  Index input = 0;                // The position of the input that it is, or lies in.
  std::vector<FaceResult> faces;  // From left to right, or a video's appearances as they begin.
  std::optional<VideoSummary> video;
  std::string error;  // Why it was skipped, if it was.
  std::string flaw;   // What of it was not read: a part of a video, or a photo's further pages.
  PassedOver passed_over;  // Of the whole batch, with its last file.

  std::string encoder;  // Of its embeddings: a name, a colon and a fingerprint.
  std::optional<PhotoSource> source;

  std::optional<Masks> masks;  // Of its blurred copy.
};

struct FrameResult {
  Path path;
  Index input = 0;
  Index number = 0;
  double time = 0;
  std::vector<FaceResult> faces;
};

// News of an appearance in a stream: it has begun, has another name or none, or has ended.
struct FaceEvent {
  enum class Kind { kBegin, kChange, kEnd };

  Kind kind = Kind::kBegin;
  FaceResult appearance;  // As far as it is known by now.
  Image picture;          // A small square of its clearest key frame.
  Vector embedding;       // Of all its clear key frames; empty unless the faces are identified.
};

// Each face of some inputs against each of others: a row for each of the first, in their order, and
// a column for each of the second.
struct FaceComparison {
  std::vector<FileResult> first;
  std::vector<FileResult> second;
  Matrix similarities;
  Matrix thresholds;  // As verify() has them: each pair has its own.
  Eigen::Array<bool, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor> same;
  double false_match_rate = 0;
};

// Hears of results as they come, one at a time and in order. Any of these may be left unset.
struct BatchObserver {
  std::function<void(const FileResult&)> on_file;  // If it is set, the BatchResult keeps no files.
  std::function<void(const Path&, const FaceResult&)> on_appearance;  // When it ends.
  std::function<void(const FrameResult&)> on_frame;

  // When a camera or a stream starts. stop_cameras() ends it.
  std::function<void(const Path&)> on_camera;

  // Of a stream, in place of on_appearance. One that is live needs it, and gives no FileResult.
  std::function<void(const Path&, const FaceEvent&)> on_event;
};

struct BatchResult {
  std::vector<FileResult> files;
  PassedOver passed_over;
};

}  // namespace facespan
