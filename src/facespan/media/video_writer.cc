#include "facespan/media/video_writer.h"

#include <cmath>

#include "facespan/core/atomic_file.h"
#include "facespan/core/progress.h"
#include "facespan/media/ffmpeg.h"
#include "facespan/media/own_mark.h"

namespace facespan {
namespace {

constexpr AVRational kTick{1, 90'000};

// H.264 wants even sides, and OpenH264 takes no more than 4K.
cv::Size encodable(cv::Size size) {
  const double scale = std::min(std::sqrt(3840.0 * 2160 / size.area()), 1.0);
  const auto even = [&](int side) { return std::max(static_cast<int>(side * scale) / 2 * 2, 16); };
  return {even(size.width), even(size.height)};
}

}  // namespace

class VideoWriter::Encoder {
 public:
  Encoder(Path path, const VideoReader& source)
      : path_(std::move(path)), file_(path_), frame_rate_(source.frame_rate()) {
    AVFormatContext* made = nullptr;
    check(avformat_alloc_output_context2(&made, nullptr, "mp4", nullptr));
    output_.reset(made);
    check(avio_open(&output_->pb, file_.path().c_str(), AVIO_FLAG_WRITE));
    av_dict_set(&output_->metadata, "comment", kOwnMark.c_str(), 0);
    pictures_ = avformat_new_stream(output_.get(), nullptr);
    if (!is_camera(source.path())) add_sound(source.path());
  }

  void write(const Image& image, TimeSpan shown) {
    if (!codec_) start(image.size());
    const ffmpeg::Picture rgb(av_frame_alloc());
    rgb->format = AV_PIX_FMT_RGB24;
    rgb->width = image.cols;
    rgb->height = image.rows;
    check(av_frame_get_buffer(rgb.get(), 0));
    to_rgb(image).copyTo(Image(image.size(), CV_8UC3, rgb->data[0], rgb->linesize[0]));

    const ffmpeg::Picture yuv(av_frame_alloc());
    yuv->format = codec_->pix_fmt;
    yuv->width = codec_->width;
    yuv->height = codec_->height;
    yuv->colorspace = codec_->colorspace;
    yuv->color_range = codec_->color_range;
    check(sws_scale_frame(scaler_.get(), yuv.get(), rgb.get()));
    yuv->pts = last_stamp_ = std::max(ticks(shown.start), last_stamp_ + 1);
    yuv->duration = ticks(shown.end - shown.start);
    encode(yuv.get());
    copy_sound_until(shown.end);
  }

  void finish() {
    if (!codec_) return;
    encode(nullptr);
    copy_sound_until(INFINITY);
    check(av_write_trailer(output_.get()));
    check(avio_closep(&output_->pb));
    file_.finish();
  }

 private:
  static std::int64_t ticks(double seconds) { return std::llround(seconds * kTick.den); }

  void check(int code) const {
    if (code < 0) throw InputError("cannot write {}: {}", path_, ffmpeg::error_text(code));
  }

  void add_sound(const Path& source) {
    source_ = ffmpeg::open_input(source);
    const int index = av_find_best_stream(source_.get(), AVMEDIA_TYPE_AUDIO, -1, -1, nullptr, 0);
    if (index < 0) return;
    const AVCodecParameters* coded = source_->streams[index]->codecpar;
    if (avformat_query_codec(output_->oformat, coded->codec_id, FF_COMPLIANCE_NORMAL) != 1) {
      note("{} is silent, as an MP4 cannot hold {} sound", path_,
           avcodec_get_name(coded->codec_id));
      return;
    }
    source_sound_ = source_->streams[index];
    sound_ = avformat_new_stream(output_.get(), nullptr);
    check(avcodec_parameters_copy(sound_->codecpar, coded));
    sound_->codecpar->codec_tag = 0;
    if (coded->ch_layout.order == AV_CHANNEL_ORDER_UNSPEC) {
      av_channel_layout_default(&sound_->codecpar->ch_layout, coded->ch_layout.nb_channels);
    }
  }

  void start(cv::Size size) {
    constexpr double kBitsPerPixel = 0.2;
    size = encodable(size);
    codec_.reset(avcodec_alloc_context3(avcodec_find_encoder_by_name("libopenh264")));
    codec_->width = size.width;
    codec_->height = size.height;
    codec_->pix_fmt = AV_PIX_FMT_YUV420P;
    codec_->colorspace = AVCOL_SPC_BT709;
    codec_->color_range = AVCOL_RANGE_MPEG;
    codec_->time_base = kTick;
    codec_->framerate = av_d2q(frame_rate_, kTick.den);
    codec_->bit_rate =
        std::llround(kBitsPerPixel * size.area() * std::clamp(frame_rate_, 10., 60.));
    codec_->gop_size = 60;
    codec_->thread_count = 1;
    codec_->flags |= AV_CODEC_FLAG_GLOBAL_HEADER | AV_CODEC_FLAG_FRAME_DURATION;
    check(avcodec_open2(codec_.get(), codec_->codec, nullptr));
    check(avcodec_parameters_from_context(pictures_->codecpar, codec_.get()));
    pictures_->time_base = kTick;
    check(avformat_write_header(output_.get(), nullptr));
  }

  void put(AVPacket& packet, AVRational tick, const AVStream& stream) {
    av_packet_rescale_ts(&packet, tick, stream.time_base);
    packet.stream_index = stream.index;
    check(av_interleaved_write_frame(output_.get(), &packet));
  }

  void encode(const AVFrame* picture) {
    check(avcodec_send_frame(codec_.get(), picture));
    const ffmpeg::Packet packet(av_packet_alloc());
    while (avcodec_receive_packet(codec_.get(), packet.get()) == 0) put(*packet, kTick, *pictures_);
  }

  void copy_sound_until(double seconds) {
    while (sound_ != nullptr && sound_reached_ < seconds) {
      const ffmpeg::Packet packet(av_packet_alloc());
      if (av_read_frame(source_.get(), packet.get()) < 0) return;
      if (packet->stream_index != source_sound_->index || packet->dts == AV_NOPTS_VALUE) continue;
      const double tick = av_q2d(source_sound_->time_base);
      packet->pts = packet->dts -= std::llround(ffmpeg::first_second(*source_) / tick);
      if (packet->dts * tick <= sound_reached_) continue;  // An MP4's time stamps must rise.
      sound_reached_ = packet->dts * tick;
      put(*packet, source_sound_->time_base, *sound_);
    }
  }

  Path path_;
  AtomicFile file_;
  double frame_rate_;
  ffmpeg::Output output_;
  ffmpeg::Codec codec_;
  ffmpeg::Scaler scaler_{sws_alloc_context()};
  AVStream* pictures_ = nullptr;
  std::int64_t last_stamp_ = -1;

  ffmpeg::Input source_;
  const AVStream* source_sound_ = nullptr;
  AVStream* sound_ = nullptr;
  double sound_reached_ = -INFINITY;
};

VideoWriter::VideoWriter(const Path& path, const VideoReader& source)
    : encoder_(std::make_unique<Encoder>(path, source)) {}
VideoWriter::~VideoWriter() = default;

void VideoWriter::write(const Image& image, TimeSpan shown) { encoder_->write(image, shown); }
void VideoWriter::finish() { encoder_->finish(); }

}  // namespace facespan
