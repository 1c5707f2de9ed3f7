#pragma once

#include <chrono>
#include <deque>
#include <map>

#include "facespan/media/ffmpeg_plugin/ffmpeg.h"
#include "facespan/media/video_decoder.h"

namespace facespan {

class FfmpegDecoder final : public VideoDecoder {
 public:
  // Its frames are fitted into `size`, or else into the one that the header states. Throws
  // PhotoError.
  FfmpegDecoder(Path name, ffmpeg::Input input, int threads, cv::Size2d size = {});

  bool advance() override;
  Image image() override { return converted(*picture_); }
  Image image_before() override { return converted(*other_); }
  Image sketch() override;
  bool seek(double from, double time) override;
  void decode_only_key_frames(bool only) override {
    codec_->skip_frame = only ? AVDISCARD_NONKEY : AVDISCARD_DEFAULT;
  }
  bool is_recording(double time_to_open) override;
  Tags tags() const override;
  std::string flaw() const override;

 private:
  Image converted(AVFrame& picture);
  void scale(SwsContext& scaler, const AVFrame& from, AVFrame& to) const;

  bool ends_within_a_packet() const;
  double clock(const AVStream& stream, std::int64_t stamp) const;
  bool states_its_length() const;
  int read(AVPacket& packet);
  void feed();
  bool passes_over(const AVPacket& packet);
  void count_frame(std::int64_t stamp, std::int64_t duration);

  ffmpeg::Input input_;
  AVStream* stream_ = nullptr;
  ffmpeg::Codec codec_;
  ffmpeg::Scaler scaler_{sws_alloc_context()};
  ffmpeg::Picture picture_{av_frame_alloc()};
  ffmpeg::Picture other_{av_frame_alloc()};  // The one before, or the next while it is decoded.
  ffmpeg::Picture rgb_{av_frame_alloc()};
  ffmpeg::Scaler sketcher_{sws_alloc_context()};
  cv::Size size_;
  Index tracks_ = 1;
  double clock_shift_ = 0;
  double reached_ = 0;
  bool drained_ = false;
  bool damaged_ = false;

  std::map<std::int64_t, std::int64_t> undecoded_;  // The stamps and durations of frames to come.
  std::int64_t latest_stamp_ = AV_NOPTS_VALUE;      // Of those that went to the codec.

  std::deque<ffmpeg::Packet> read_ahead_;
  std::chrono::steady_clock::time_point last_fed_;
};

}  // namespace facespan
