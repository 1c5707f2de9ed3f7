#pragma once

#include "facespan/media/ffmpeg_plugin/ffmpeg.h"
#include "facespan/media/video_decoder.h"

namespace facespan {

class FfmpegDecoder final : public VideoDecoder {
 public:
  // Throws PhotoError.
  FfmpegDecoder(Path name, ffmpeg::Input input, int threads = 1);

  bool advance() override;
  Image image() override { return converted(*picture_); }
  Image image_before() override { return converted(*other_); }
  Image sketch() override;
  bool seek(double from, double time) override;
  void decode_only_key_frames(bool only) override {
    codec_->skip_frame = only ? AVDISCARD_NONKEY : AVDISCARD_DEFAULT;
  }
  Tags tags() const override;
  std::string flaw() const override;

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
