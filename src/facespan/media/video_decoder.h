#pragma once

#include "facespan/media/ffmpeg.h"
#include "facespan/media/video.h"

namespace facespan {

// For this module's sources: the frames of an opened file, camera or stream.
class VideoDecoder {
 public:
  // `name` is what errors call it. Throws PhotoError.
  VideoDecoder(Path name, ffmpeg::Input input, int threads = 1);
  explicit VideoDecoder(const Path& file, int threads = 1)
      : VideoDecoder(file, ffmpeg::open_input(file), threads) {}

  // Decodes the next frame, short of converting it. False at the end.
  bool advance();

  Image image() { return converted(*picture_); }
  Image image_before() { return converted(*other_); }  // Unless advance() has reached the end.
  Image sketch();                                      // See VideoReader::skim().

  // To a key frame from which the frames up to `time` can be decoded. False if it missed, as it may
  // in a container with no index.
  bool seek(double from, double time);

  // Until it is called with false, which must be at a key frame.
  void decode_only_key_frames(bool only) {
    codec_->skip_frame = only ? AVDISCARD_NONKEY : AVDISCARD_DEFAULT;
  }

  // As in MPEG's streams, where it starts anew with each recording that was joined on.
  bool has_loose_clock() const { return input_->iformat->flags & AVFMT_TS_DISCONT; }

  AVFormatContext& input() const { return *input_; }
  Tags tags() const;
  std::string flaw() const;

  Path path;
  double frame_rate = 0;
  double seconds = 0;
  Index number = -1;
  TimeSpan shown;
  double waited = 0;  // For the packets of this frame, in seconds.

 private:
  Image converted(const AVFrame& picture);
  void scale(SwsContext& scaler, const AVFrame& from, AVFrame& to) const;
  cv::Size shown_size() const;
  bool ends_within_a_packet() const;
  double clock(const AVStream& stream, std::int64_t stamp) const;
  void feed();

  ffmpeg::Input input_;
  AVStream* stream_ = nullptr;
  ffmpeg::Codec codec_;
  ffmpeg::Scaler scaler_{sws_alloc_context()};
  ffmpeg::Picture picture_{av_frame_alloc()};
  ffmpeg::Picture other_{av_frame_alloc()};  // The one before, or the next while it is decoded.
  ffmpeg::Picture rgb_{av_frame_alloc()};
  ffmpeg::Scaler sketcher_{sws_alloc_context()};
  cv::Size size_;
  double clock_shift_ = 0;
  double reached_ = 0;
  bool drained_ = false;
  bool damaged_ = false;
};

}  // namespace facespan
