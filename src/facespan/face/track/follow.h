#pragma once

#include "facespan/face/detect/detector.h"
#include "facespan/face/track/tracker.h"

namespace facespan {

struct FollowOptions {
  // With none, faces are followed by their places alone, and the tracks have no embeddings.
  std::optional<Recognition> recognition;

  // Otherwise some eight frames a second are searched, and those on both sides of each cut.
  bool search_every_frame = false;

  // If set, it is called on every face that is found, from any thread, for Detection::measures.
  std::function<Vector(const Image&, const Face&)> measure;

  bool wants_images = false;  // In FollowedFrame. They cost a second decoding.

  // If set, these hear in order of each frame that was searched, with its image, the number of
  // its shot and its faces, and of each track that was too brief and doubtful to be an appearance.
  std::function<void(const Frame&, int shot, std::span<const Track::Detection>)> on_search;
  std::function<void(const Track&)> on_glimpse;
};

// A frame, once every track that passes through it has ended.
struct FollowedFrame {
  Frame frame;

  std::vector<const Track*> tracks;
};

struct Followed {
  Index frames = 0;
  double seconds = 0;
  cv::Size size;
  std::string flaw;  // See VideoReader::flaw().
};

// Follows the faces of a video. Each track goes to `on_track` when it ends, and then each frame, in
// order, to `on_frame` if that is set. Only open tracks are held, so memory does not grow with the
// video's length. A camera's tracks are ended every two seconds, to be of use while it runs.
// Throws PhotoError if the video cannot be read at all.
Followed follow_faces(VideoReader& video, const Detector& detector, const FollowOptions& options,
                      const std::function<void(const Track&)>& on_track,
                      const std::function<void(const FollowedFrame&)>& on_frame = {});

}  // namespace facespan
