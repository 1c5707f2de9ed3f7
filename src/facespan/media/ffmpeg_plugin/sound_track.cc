#include "facespan/media/ffmpeg_plugin/sound_track.h"

#include <cmath>

extern "C" {
#include <libavutil/audio_fifo.h>
#include <libswresample/swresample.h>
}

namespace facespan {
namespace {

// The packets of one stream of a file.
struct SoundSource {
  ffmpeg::Input input;
  const AVStream* stream = nullptr;
  std::int64_t shift = 0;
  std::int64_t due = AV_NOPTS_VALUE;  // The stamp at which the last packet ends.

  // An MPEG stream's clock starts anew with each recording that was joined on. As VideoReader does
  // for the pictures, this goes on from where it was.
  void smooth_jumps(AVPacket& packet) {
    if (packet.dts == AV_NOPTS_VALUE || (input->iformat->flags & AVFMT_TS_DISCONT) == 0) return;
    if (due != AV_NOPTS_VALUE) {
      const double jump = seconds_at(packet.dts + shift) - seconds_at(due);
      if (jump < -0.25 || jump > 10) shift = due - packet.dts;
    }
    packet.pts = packet.dts += shift;
    due = packet.dts + packet.duration;
  }

  ffmpeg::Packet read() {
    ffmpeg::Packet packet(av_packet_alloc());
    for (; av_read_frame(input.get(), packet.get()) >= 0; av_packet_unref(packet.get())) {
      if (packet->stream_index != stream->index) continue;
      smooth_jumps(*packet);
      return packet;
    }
    return nullptr;
  }

  double seconds_at(std::int64_t stamp) const {
    return stamp * av_q2d(stream->time_base) - ffmpeg::first_second(*input);
  }
};

void settle_layout(AVChannelLayout& layout) {
  if (layout.order == AV_CHANNEL_ORDER_UNSPEC)
    av_channel_layout_default(&layout, layout.nb_channels);
}

class CopiedSound : public SoundTrack {
 public:
  explicit CopiedSound(SoundSource source) : source_(std::move(source)) {}

  void describe(AVCodecParameters& stream) const override {
    avcodec_parameters_copy(&stream, source_.stream->codecpar);
    stream.codec_tag = 0;
    settle_layout(stream.ch_layout);
  }

  ffmpeg::Packet next(double seconds) override {
    while (reached_ < seconds) {
      ffmpeg::Packet packet = source_.read();
      if (!packet) break;
      if (packet->dts == AV_NOPTS_VALUE) continue;
      const double start = source_.seconds_at(packet->dts);
      if (start <= reached_) continue;  // An MP4's time stamps must rise.
      reached_ = start;
      packet->time_base = source_.stream->time_base;
      packet->pts = packet->dts = std::llround(start / av_q2d(packet->time_base));
      return packet;
    }
    return nullptr;
  }

 private:
  SoundSource source_;
  double reached_ = -INFINITY;
};

// In mono or stereo.
class EncodedSound : public SoundTrack {
 public:
  EncodedSound(SoundSource source, const Path& video) : source_(std::move(source)) {
    const AVCodecParameters& coded = *source_.stream->codecpar;
    const AVCodec* codec = avcodec_find_decoder(coded.codec_id);
    decoder_.reset(avcodec_alloc_context3(codec));
    avcodec_parameters_to_context(decoder_.get(), &coded);
    decoder_->pkt_timebase = source_.stream->time_base;

    const int channels = coded.ch_layout.nb_channels == 1 ? 1 : 2;
    av_channel_layout_default(&encoder_->ch_layout, channels);
    encoder_->sample_fmt = AV_SAMPLE_FMT_FLTP;
    encoder_->sample_rate = kRate;
    encoder_->time_base = {1, kRate};
    encoder_->bit_rate = std::int64_t{96'000} * channels;
    encoder_->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    queue_.reset(av_audio_fifo_alloc(encoder_->sample_fmt, channels, kRate));
    if (avcodec_open2(decoder_.get(), codec, nullptr) < 0 ||
        avcodec_open2(encoder_.get(), nullptr, nullptr) < 0) {
      throw PhotoError(
          video, fmt::format("its sound ({}) cannot be decoded", avcodec_get_name(coded.codec_id)));
    }
  }

  void describe(AVCodecParameters& stream) const override {
    avcodec_parameters_from_context(&stream, encoder_.get());
  }

  ffmpeg::Packet next(double seconds) override {
    ffmpeg::Packet packet(av_packet_alloc());
    for (int code = 0; (code = avcodec_receive_packet(encoder_.get(), packet.get())) < 0;) {
      if (code != AVERROR(EAGAIN) || clock() >= seconds) return nullptr;
      if (queued() < encoder_->frame_size && queue_more(seconds)) continue;
      if (!encode_queued()) return nullptr;
    }
    packet->time_base = encoder_->time_base;
    return packet;
  }

 private:
  static constexpr int kRate = 48'000;

  int queued() const { return av_audio_fifo_size(queue_.get()); }
  double clock() const { return static_cast<double>(sent_) / kRate; }

  // In the encoder's format. With no count, it has no memory yet.
  ffmpeg::Picture silence(int count) const {
    ffmpeg::Picture frame(av_frame_alloc());
    frame->format = encoder_->sample_fmt;
    frame->sample_rate = kRate;
    frame->ch_layout = encoder_->ch_layout;
    frame->nb_samples = count;
    if (count > 0 && av_frame_get_buffer(frame.get(), 0) == 0) {
      av_samples_set_silence(frame->data, 0, count, frame->ch_layout.nb_channels,
                             encoder_->sample_fmt);
    }
    return frame;
  }

  // Passes over what is damaged. Null at the end.
  ffmpeg::Picture decoded() {
    ffmpeg::Picture frame(av_frame_alloc());
    while (avcodec_receive_frame(decoder_.get(), frame.get()) < 0) {
      if (drained_) return nullptr;
      const ffmpeg::Packet packet = source_.read();
      drained_ = !packet;
      avcodec_send_packet(decoder_.get(), packet.get());
    }
    return frame;
  }

  ffmpeg::Picture resampled(AVFrame& frame) {
    settle_layout(frame.ch_layout);
    ffmpeg::Picture result = silence(0);
    if (swr_convert_frame(resampler_.get(), result.get(), &frame) == AVERROR_INPUT_CHANGED) {
      swr_close(resampler_.get());  // As when a broadcast goes from surround to stereo.
      swr_convert_frame(resampler_.get(), result.get(), &frame);
    }
    return result;
  }

  // False at the end. Gaps become silence, as long as there are pictures to keep in step with.
  bool queue_more(double seconds) {
    constexpr double kLeastGap = 0.04;
    if (!waiting_) waiting_ = decoded();
    if (!waiting_) return false;
    const std::int64_t stamp = waiting_->best_effort_timestamp;
    const bool is_early = stamp != AV_NOPTS_VALUE && std::isfinite(seconds) &&
                          source_.seconds_at(stamp) > clock() + 1.0 * queued() / kRate + kLeastGap;
    const ffmpeg::Picture samples =
        is_early ? silence(cvRound(kLeastGap * kRate)) : resampled(*std::exchange(waiting_, {}));
    av_audio_fifo_write(queue_.get(), reinterpret_cast<void**>(samples->data), samples->nb_samples);
    return true;
  }

  // With nothing queued, it ends the stream.
  bool encode_queued() {
    const int count = std::min(queued(), encoder_->frame_size);
    if (count == 0) return avcodec_send_frame(encoder_.get(), nullptr) == 0;
    const ffmpeg::Picture frame = silence(count);
    av_audio_fifo_read(queue_.get(), reinterpret_cast<void**>(frame->data), count);
    frame->pts = std::exchange(sent_, sent_ + count);
    avcodec_send_frame(encoder_.get(), frame.get());  // It refuses only samples that are no number.
    return true;
  }

  SoundSource source_;
  ffmpeg::Codec decoder_;
  ffmpeg::Picture waiting_;
  ffmpeg::Owner<SwrContext, swr_free> resampler_{swr_alloc()};
  std::unique_ptr<AVAudioFifo, void (*)(AVAudioFifo*)> queue_{nullptr, av_audio_fifo_free};
  ffmpeg::Codec encoder_{avcodec_alloc_context3(avcodec_find_encoder_by_name("aac"))};
  std::int64_t sent_ = 0;  // Samples.
  bool drained_ = false;
};

bool browsers_play(const AVCodecParameters& sound) {
  return sound.codec_id == AV_CODEC_ID_AAC &&
         (sound.profile == AV_PROFILE_AAC_LOW || sound.profile == AV_PROFILE_AAC_HE ||
          sound.profile == AV_PROFILE_AAC_HE_V2);
}

}  // namespace

std::unique_ptr<SoundTrack> SoundTrack::of(const Path& video) {
  SoundSource source{ffmpeg::open_input(video)};
  const auto best = [&](const AVCodec** decoder) {
    return av_find_best_stream(source.input.get(), AVMEDIA_TYPE_AUDIO, -1, -1, decoder, 0);
  };
  // A phone records spatial sound, which nothing here decodes, beside an ordinary track.
  const AVCodec* decoder = nullptr;
  const int decodable = best(&decoder);
  const int index = decodable >= 0 ? decodable : best(nullptr);
  if (index < 0) return nullptr;
  source.stream = source.input->streams[index];
  if (browsers_play(*source.stream->codecpar))
    return std::make_unique<CopiedSound>(std::move(source));
  return std::make_unique<EncodedSound>(std::move(source), video);
}

}  // namespace facespan
