#pragma once

// For this plugin's sources: which of a file's video tracks is read, and at what size.

#include "facespan/media/ffmpeg_plugin/ffmpeg.h"
#include "facespan/media/image.h"

namespace facespan::ffmpeg {

// Those that can be decoded, the main one first. A poster or a cover counts only if there is
// nothing else.
std::vector<AVStream*> video_tracks(AVFormatContext& input);

// With square pixels. `picture` may be null, for what the track's header says.
cv::Size2d shown_size(AVFormatContext& input, AVStream& track, AVFrame* picture);

// The least size that holds each of a file's frames, as far as a few of them tell. It may change
// midway, as when a phone is turned or a call gets better. Empty if the container does not allow
// for that.
cv::Size2d size_for_all_frames(const Path& path, const AVFormatContext& opened);

}  // namespace facespan::ffmpeg
