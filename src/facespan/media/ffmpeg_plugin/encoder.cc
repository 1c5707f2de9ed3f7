#include <cmath>

#include "facespan/core/atomic_file.h"
#include "facespan/core/parallel.h"
#include "facespan/core/progress.h"
#include "facespan/core/text.h"
#include "facespan/media/ffmpeg_plugin/ffmpeg.h"
#include "facespan/media/ffmpeg_plugin/plugin.h"
#include "facespan/media/ffmpeg_plugin/sound_track.h"
#include "facespan/media/ffmpeg_plugin/tracks.h"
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

// The frames of a VideoReader have BT.709's colours, unless their video has others that are so
// close that FFmpeg's scaler leaves them: those of standard definition, or another SDR curve.
void describe_colors(AVFormatContext& source, AVCodecContext& encoder) {
  const std::vector<AVStream*> tracks = ffmpeg::video_tracks(source);
  if (tracks.empty()) return;
  const AVCodecParameters& coded = *tracks.front()->codecpar;
  if (coded.color_trc == AVCOL_TRC_SMPTE2084 || coded.color_trc == AVCOL_TRC_ARIB_STD_B67) return;
  if (coded.color_primaries >= AVCOL_PRI_BT470M && coded.color_primaries <= AVCOL_PRI_SMPTE240M)
    encoder.color_primaries = coded.color_primaries;
  if (coded.color_trc != AVCOL_TRC_UNSPECIFIED) encoder.color_trc = coded.color_trc;
}

void copy_credits(const AVFormatContext& source, AVFormatContext& copy) {
  // The copyright follows kOwnMark in the file, and has_mark() reads only its last 1,024 bytes.
  constexpr std::size_t kMostBytes = 900;
  for (const auto& [from, to] : {std::pair{"copyright", "copyright"},
                                 {"com.apple.quicktime.copyright", "copyright"},
                                 {"artist", "artist"},
                                 {"com.apple.quicktime.artist", "artist"},
                                 {"author", "artist"},
                                 {"com.apple.quicktime.author", "artist"}}) {
    const AVDictionaryEntry* credit = av_dict_get(source.metadata, from, nullptr, 0);
    if (credit == nullptr) continue;
    std::string text = std::string(credit->value).substr(0, kMostBytes);
    while (text.size() > kMostBytes - 3 && !is_utf8(text)) text.pop_back();
    av_dict_set(&copy.metadata, to, text.c_str(), AV_DICT_DONT_OVERWRITE);
  }
}

class FfmpegEncoder final : public VideoEncoder {
 public:
  FfmpegEncoder(Path path, const VideoReader& source, VideoWriter::Kept kept)
      : path_(std::move(path)), file_(path_), frame_rate_(source.frame_rate()) {
    AVFormatContext* made = nullptr;
    check(avformat_alloc_output_context2(&made, nullptr, "mp4", nullptr));
    output_.reset(made);
    check(avio_open(&output_->pb, file_.path().c_str(), AVIO_FLAG_WRITE));
    av_dict_set(&output_->metadata, "comment", kOwnMark.c_str(), 0);
    pictures_ = avformat_new_stream(output_.get(), nullptr);
    codec_->color_primaries = AVCOL_PRI_BT709;
    codec_->color_trc = AVCOL_TRC_BT709;
    if (is_camera(source.path())) return;
    if (kept.sound) add_sound(source.path());
    const ffmpeg::Input input = ffmpeg::open_input(source.path());
    describe_colors(*input, *codec_);
    if (kept.credits) copy_credits(*input, *output_);
  }

  void write(const Image& image, TimeSpan shown) override {
    if (!is_started()) start(image.size());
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

  void finish() override {
    if (!is_started()) return;
    encode(nullptr);
    copy_sound_until(INFINITY);
    check(av_write_trailer(output_.get()));
    check(avio_closep(&output_->pb));
    file_.finish();
  }

 private:
  static std::int64_t ticks(double seconds) { return std::llround(seconds * kTick.den); }

  bool is_started() const { return avcodec_is_open(codec_.get()) > 0; }

  void check(int code) const {
    if (code < 0) throw InputError("cannot write {}: {}", path_, ffmpeg::error_text(code));
  }

  void add_sound(const Path& source) {
    try {
      sound_track_ = SoundTrack::of(source);
    } catch (const PhotoError& error) {
      note("{} is silent, as {}", path_, error.cause());
    }
    if (!sound_track_) return;
    sound_ = avformat_new_stream(output_.get(), nullptr);
    sound_track_->describe(*sound_->codecpar);
  }

  void start(cv::Size size) {
    constexpr double kBitsPerPixel = 0.2;
    constexpr int kLeastSliceRows = 240;
    size = encodable(size);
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
    // Each codes a slice of every frame.
    codec_->thread_count =
        std::clamp(size.height / kLeastSliceRows, 1, std::min(thread_count(), 4));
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
    if (!sound_track_) return;
    while (const ffmpeg::Packet packet = sound_track_->next(seconds))
      put(*packet, packet->time_base, *sound_);
  }

  Path path_;
  AtomicFile file_;
  double frame_rate_;
  ffmpeg::Output output_;
  ffmpeg::Codec codec_{avcodec_alloc_context3(avcodec_find_encoder_by_name("libopenh264"))};
  ffmpeg::Scaler scaler_{sws_alloc_context()};
  AVStream* pictures_ = nullptr;
  std::int64_t last_stamp_ = -1;
  std::unique_ptr<SoundTrack> sound_track_;
  AVStream* sound_ = nullptr;
};

}  // namespace

std::unique_ptr<VideoEncoder> open_ffmpeg_encoder(const Path& path, const VideoReader& source,
                                                  VideoWriter::Kept kept) {
  return std::make_unique<FfmpegEncoder>(path, source, kept);
}

}  // namespace facespan
