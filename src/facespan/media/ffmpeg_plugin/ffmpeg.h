#pragma once

// For this plugin's sources: owners for FFmpeg's objects, and the ways to open a video.

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libswscale/swscale.h>
}

#include <memory>
#include <string>

#include "facespan/media/image_file.h"

namespace facespan::ffmpeg {

template <class T, void (*Release)(T**)>
struct Releaser {
  void operator()(T* object) const { Release(&object); }
};

template <class T, void (*Release)(T**)>
using Owner = std::unique_ptr<T, Releaser<T, Release>>;

using Input = Owner<AVFormatContext, avformat_close_input>;
inline void close_output(AVFormatContext** output) {
  avio_closep(&(*output)->pb);
  avformat_free_context(*output);
}

using Output = Owner<AVFormatContext, close_output>;
using Codec = Owner<AVCodecContext, avcodec_free_context>;
using Packet = Owner<AVPacket, av_packet_free>;
using Picture = Owner<AVFrame, av_frame_free>;
using Scaler = Owner<SwsContext, sws_free_context>;

void silence();  // FFmpeg would print what it thinks of a file.
std::string error_text(int code);

// Throws PhotoError unless `path` is a camera or a file of one of our formats.
Input open_input(const Path& path);

// The only way to the network. Throws PhotoError, which names the address without its secrets.
// Reading gives up when the thread's StopScope or stop_cameras() says so, or after a long silence.
Input open_address(const std::string& address);

// Whether the file starts as one of those formats does.
bool starts_as_video(const Path& path);

// When the input's first sound or picture plays, by its own clock.
double first_second(const AVFormatContext& input);

}  // namespace facespan::ffmpeg
