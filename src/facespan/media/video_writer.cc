#include "facespan/media/video_writer.h"

#include "facespan/media/ffmpeg_plugin.h"

namespace facespan {

VideoWriter::VideoWriter(const Path& path, const VideoReader& source, Kept kept)
    : encoder_(plugin<FfmpegPlugin>().open_encoder(path, source, kept)) {}
VideoWriter::~VideoWriter() = default;

void VideoWriter::write(const Image& image, TimeSpan shown) { encoder_->write(image, shown); }
void VideoWriter::finish() { encoder_->finish(); }

}  // namespace facespan
