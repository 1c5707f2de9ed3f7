#pragma once

#include "facespan/cli/context.h"
#include "facespan/face/follow.h"
#include "facespan/media/drawing.h"

namespace facespan::cli {

// What detect, identify and expression do alike with a video.

// What a command says of a face.
struct Caption {
  std::string text;
  Color color = kBlue;
  Json fields = Json::object();
  bool kept = false;   // Left as it is in a blurred copy.
  std::string remark;  // Printed after its place.
};

struct VideoJob {
  FollowOptions follow;
  std::function<Caption(const Track&)> of_track = [](const Track&) { return Caption(); };
  std::function<Caption(const Track&, const Frame&)> in_frame;  // If it changes along a track.

  // Empty for no such copy.
  Path annotated;
  Path blurred;
  bool every_frame = false;  // Reports each frame, too.
};

void declare_frames(Parser& parser, bool& every_frame);

// Reports the video's appearances and writes its copies. Throws PhotoError if it cannot be read.
void watch(const Path& path, const Detector& detector, const VideoJob& job, Context& context);

// If it is a camera, makes Ctrl-C end its recording, not the program.
void end_camera_on_interrupt(const Path& path);

// "0:01.0 to 0:03.5".
std::string span_text(TimeSpan span);

}  // namespace facespan::cli
