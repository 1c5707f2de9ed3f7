#include "facespan/media/ffmpeg_plugin/decoder.h"

#include <array>
#include <chrono>
#include <cmath>

extern "C" {
#include <libavutil/display.h>
#include <libavutil/opt.h>
}

#include "facespan/media/dates.h"
#include "facespan/media/ffmpeg_plugin/certificate_check.h"
#include "facespan/media/ffmpeg_plugin/disposable.h"
#include "facespan/media/ffmpeg_plugin/tone_map.h"
#include "facespan/media/ffmpeg_plugin/tracks.h"

namespace facespan {
namespace {

// What a stream's display matrix asks for: turns, and then perhaps a mirror.
struct Orientation {
  int quarter_turns = 0;  // Clockwise.
  bool mirror = false;

  static Orientation of(const AVCodecParameters& stream) {
    const AVPacketSideData* tag = av_packet_side_data_get(
        stream.coded_side_data, stream.nb_coded_side_data, AV_PKT_DATA_DISPLAYMATRIX);
    std::array<std::int32_t, 9> matrix{};
    if (tag == nullptr || tag->size < sizeof matrix) return {};
    std::memcpy(matrix.data(), tag->data, sizeof matrix);
    const bool mirror = 1.0 * matrix[0] * matrix[4] < 1.0 * matrix[1] * matrix[3];
    if (mirror) av_display_matrix_flip(matrix.data(), 1, 0);
    const double degrees = av_display_rotation_get(matrix.data());
    return {std::isfinite(degrees) ? (4 - cvRound(degrees / 90)) % 4 : 0, mirror};
  }

  // Always in memory of its own.
  Image applied(const Image& image) const {
    Image upright;
    if (quarter_turns == 0) {
      upright = image.clone();
    } else {
      cv::rotate(image, upright, cv::ROTATE_90_CLOCKWISE + quarter_turns - 1);
    }
    return mirror ? mirrored(upright) : upright;
  }
};

// A vertical median: each line of the later field is held between its neighbours of the earlier
// one. That removes the combs of what moved, and keeps most detail of what did not.
void deinterlace(Image& frame, bool top_field_first) {
  for (int row = top_field_first ? 1 : 0; row < frame.rows && frame.rows > 1; row += 2) {
    const Image above = frame.row(row > 0 ? row - 1 : row + 1);
    const Image below = frame.row(row + 1 < frame.rows ? row + 1 : row - 1);
    Image line = frame.row(row);
    cv::max(line, Image(cv::min(above, below)), line);
    cv::min(line, Image(cv::max(above, below)), line);
  }
}

// The same pixels, of which the scaler then converts neither the curve nor the primaries.
ffmpeg::Picture with_plain_colours(const AVFrame& picture) {
  ffmpeg::Picture plain(av_frame_clone(&picture));
  plain->color_trc = AVCOL_TRC_UNSPECIFIED;
  plain->color_primaries = AVCOL_PRI_UNSPECIFIED;
  av_frame_side_data_free(&plain->side_data, &plain->nb_side_data);
  return plain;
}

double seconds_since(std::chrono::steady_clock::time_point start) {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace

FfmpegDecoder::FfmpegDecoder(Path name, ffmpeg::Input input, int threads, cv::Size2d size)
    : input_(std::move(input)) {
  path = std::move(name);
  has_loose_clock = (input_->iformat->flags & AVFMT_TS_DISCONT) != 0;
  has_no_clock = std::string_view(input_->iformat->name).ends_with("jpeg");
  const std::vector<AVStream*> tracks = ffmpeg::video_tracks(*input_);
  if (tracks.empty()) throw PhotoError(path, "it holds no video that can be decoded");
  stream_ = tracks.front();
  if (states_its_length()) tracks_ = std::ssize(tracks);
  if (size.empty()) size = ffmpeg::shown_size(*input_, *stream_, nullptr);
  if (size.width < 1 || size.height < 1)
    throw PhotoError(path, "not one frame of it can be decoded");
  if (size.area() > kMaxFramePixels) {
    throw PhotoError(path,
                     fmt::format("frames of {:.0f} x {:.0f} are past the limit of {} megapixels",
                                 size.width, size.height, kMaxFramePixels / 1'000'000));
  }
  size_ = size;

  const AVCodec* codec = avcodec_find_decoder(stream_->codecpar->codec_id);
  codec_.reset(avcodec_alloc_context3(codec));
  avcodec_parameters_to_context(codec_.get(), stream_->codecpar);
  codec_->pkt_timebase = stream_->time_base;
  codec_->max_pixels = kMaxFramePixels;
  codec_->thread_count = threads;
  sketcher_->flags = SWS_POINT;
  if (const int code = avcodec_open2(codec_.get(), codec, nullptr); code < 0) {
    throw PhotoError(path, "its video cannot be decoded: " + ffmpeg::error_text(code));
  }
  const AVRational rate = av_guess_frame_rate(input_.get(), stream_, nullptr);
  frame_rate = rate.num > 0 && rate.den > 0 ? av_q2d(rate) : 25;
  seconds = std::max(1.0 * input_->duration / AV_TIME_BASE, 0.0);
  // FFmpeg shortens the length that a cut AVI declares, but leaves its count of frames.
  if (std::string_view(input_->iformat->name) == "avi") {
    seconds = std::max(seconds, stream_->nb_frames * av_q2d(stream_->time_base));
  }
}

bool FfmpegDecoder::advance() {
  waited = 0;
  if (cameras_are_stopped() && is_camera(path)) return false;
  for (int code = 0; (code = avcodec_receive_frame(codec_.get(), other_.get())) < 0;) {
    if (code != AVERROR(EAGAIN) && code != AVERROR_EOF) damaged_ = true;
    if (code == AVERROR_EOF || (drained_ && code == AVERROR(EAGAIN))) {
      if (number < 0) throw PhotoError(path, "not one frame of it can be decoded");
      return false;
    }
    if (!drained_) feed();
  }
  std::swap(other_, picture_);
  damaged_ |= picture_->decode_error_flags != 0;
  const std::int64_t stamp = picture_->best_effort_timestamp;
  passed_over.clear();
  for (; !undecoded_.empty() && undecoded_.begin()->first < stamp;
       undecoded_.erase(undecoded_.begin())) {
    count_frame(undecoded_.begin()->first, undecoded_.begin()->second);
    passed_over.push_back({Image(), number, shown});
  }
  count_frame(stamp, picture_->duration);
  return true;
}

void FfmpegDecoder::count_frame(std::int64_t stamp, std::int64_t duration) {
  ++number;
  double start = stamp == AV_NOPTS_VALUE ? shown.end : clock(*stream_, stamp) + clock_shift_;
  const bool has_jumped = start < shown.start - 0.25 || start > shown.end + 10;
  if (has_jumped && has_loose_clock && number > 0) {
    clock_shift_ += shown.end - start;
    start = shown.end;
  }
  const double length = duration * av_q2d(stream_->time_base);
  shown.start = std::max(start, shown.start);
  shown.end = shown.start + (length > 0 ? length : 1 / frame_rate);
}

void FfmpegDecoder::scale(SwsContext& scaler, const AVFrame& from, AVFrame& to) const {
  if (const int code = sws_scale_frame(&scaler, &to, &from); code < 0)
    throw PhotoError(path, "its colours cannot be converted: " + ffmpeg::error_text(code));
}

Image FfmpegDecoder::converted(AVFrame& picture) {
  // A frame of another shape keeps its proportions, between black bars.
  const cv::Size2d own = ffmpeg::shown_size(*input_, *stream_, &picture);
  const double zoom = std::min(size_.width / own.width, size_.height / own.height);
  const bool fills = own.area() * zoom * zoom > 0.98 * size_.area();
  const cv::Size size = fills ? size_
                              : cv::Size(std::max(cvFloor(own.width * zoom), 1),
                                         std::max(cvFloor(own.height * zoom), 1));

  const bool hdr = is_hdr(picture.color_trc);
  const AVPixelFormat format = hdr ? AV_PIX_FMT_RGB48 : AV_PIX_FMT_RGB24;
  if (rgb_->format != format || cv::Size(rgb_->width, rgb_->height) != size)
    av_frame_unref(rgb_.get());
  rgb_->format = format;
  rgb_->width = size.width;
  rgb_->height = size.height;
  rgb_->flags = picture.flags & AV_FRAME_FLAG_INTERLACED;  // Each field has its own colours.
  // The scaler would cut off the highlights of HDR.
  scale(*scaler_, hdr ? *with_plain_colours(picture) : picture, *rgb_);
  Image image(size, hdr ? CV_16UC3 : CV_8UC3, rgb_->data[0], rgb_->linesize[0]);
  if (hdr) image = tone_mapped(image, picture.color_trc, picture.color_primaries);
  if (picture.flags & AV_FRAME_FLAG_INTERLACED)
    deinterlace(image, picture.flags & AV_FRAME_FLAG_TOP_FIELD_FIRST);
  if (!fills) {
    const cv::Size spare = size_ - size;
    cv::copyMakeBorder(Image(image), image, spare.height / 2, spare.height - spare.height / 2,
                       spare.width / 2, spare.width - spare.width / 2, cv::BORDER_CONSTANT);
  }
  return Orientation::of(*stream_->codecpar).applied(image);
}

Image FfmpegDecoder::sketch() {
  const ffmpeg::Picture small(av_frame_alloc());
  small->format = AV_PIX_FMT_RGB24;
  small->width = 256;
  small->height = 192;
  small->flags = picture_->flags & AV_FRAME_FLAG_INTERLACED;
  scale(*sketcher_, *with_plain_colours(*picture_), *small);
  return Image(small->height, small->width, CV_8UC3, small->data[0], small->linesize[0]).clone();
}

bool FfmpegDecoder::seek(double from, double time) {
  const double stamp = (from + ffmpeg::first_second(*input_)) / av_q2d(stream_->time_base);
  av_seek_frame(input_.get(), stream_->index, std::llround(stamp), AVSEEK_FLAG_BACKWARD);
  try {
    while (advance() && shown.start <= time) {
      if (!has_loose_clock || picture_->flags & AV_FRAME_FLAG_KEY) return true;
    }
  } catch (const PhotoError&) {
    return false;  // No key frame is left.
  }
  return !has_loose_clock;
}

// A live MP4 has a length too, that of its first fragment, but it lists no frames.
bool FfmpegDecoder::states_its_length() const {
  if (input_->pb == nullptr) return input_->duration > 0;
  const std::string_view format = input_->iformat->name;
  return avio_size(input_->pb) > 0 || (format.starts_with("mov") && stream_->nb_frames > 0) ||
         (format.starts_with("matroska") && input_->duration > 0);
}

bool FfmpegDecoder::is_recording(double time_to_open) {
  // A camera may send some seconds at once to a new viewer, but then it keeps them waiting.
  constexpr double kLongestBurst = 30;
  constexpr std::int64_t kMostBytes = 64 << 20;
  constexpr double kPatience = 0.25;
  if (states_its_length()) return true;
  if (input_->pb == nullptr || std::string_view(input_->iformat->name) == "mpjpeg") return false;

  const auto start = std::chrono::steady_clock::now();
  std::int64_t bytes = 0;
  for (double played = 0; played < kLongestBurst + 4 * time_to_open && bytes < kMostBytes;) {
    ffmpeg::Packet packet(av_packet_alloc());
    if (const int code = read(*packet); code < 0) return code == AVERROR_EOF;
    bytes += packet->size;
    if (packet->stream_index == stream_->index) played += 1 / frame_rate;
    read_ahead_.push_back(std::move(packet));
    if (seconds_since(start) > kPatience + played / 4) return false;
  }
  return true;
}

Tags FfmpegDecoder::tags() const {
  const auto text = [&](const char* key) {
    const AVDictionaryEntry* entry = av_dict_get(input_->metadata, key, nullptr, 0);
    return entry ? entry->value : "";
  };
  std::string date;
  for (const char* key : {"com.apple.quicktime.creationdate", "creation_time", "date"}) {
    if (date.empty()) date = date_from(text(key));
  }
  return {.taken = {local_time(date, text("com.samsung.android.utc_offset")), Date::Source::kVideo},
          .capture = text("com.apple.quicktime.content.identifier")};
}

std::string FfmpegDecoder::flaw() const {
  // Sound may outlast the pictures, so what counts is how far any stream got. A length that is
  // only guessed from the file's size or its last stamp says nothing.
  const bool is_declared = input_->duration_estimation_method == AVFMT_DURATION_FROM_STREAM;
  if (is_declared && reached_ < seconds - std::max(0.3, 3 / frame_rate)) {
    return fmt::format("the video is cut short: it ends at {} of {}", time_text(shown.end),
                       time_text(seconds));
  }
  if (damaged_ || ends_within_a_packet())
    return "the video is damaged or cut short: some frames could not be decoded";
  return tracks_ > 1 ? fmt::format("only one of its {} video tracks is read", tracks_) : "";
}

// A transport stream states no length, but all its packets have one size.
bool FfmpegDecoder::ends_within_a_packet() const {
  std::int64_t size = 0;
  av_opt_get_int(input_.get(), "ts_packetsize", AV_OPT_SEARCH_CHILDREN, &size);
  return size > 0 && avio_size(input_->pb) % size > 0;
}

double FfmpegDecoder::clock(const AVStream& stream, std::int64_t stamp) const {
  return stamp * av_q2d(stream.time_base) - ffmpeg::first_second(*input_);
}

int FfmpegDecoder::read(AVPacket& packet) {
  const ffmpeg::CertificateCheck check(input_->url);  // Each range of a file may take a connection.
  const auto asked = std::chrono::steady_clock::now();
  const int code = av_read_frame(input_.get(), &packet);
  waited += seconds_since(asked);
  // A server that states no size ends by hanging up, which FFmpeg takes for a fault.
  return code == AVERROR(EIO) && input_->pb && avio_size(input_->pb) < 0 ? AVERROR_EOF : code;
}

// Only between two frames that are decoded, so that it is counted in its place.
bool FfmpegDecoder::passes_over(const AVPacket& packet) {
  const double frames_per_tick = av_q2d(stream_->time_base) * frame_rate;
  const bool follows_another =
      !undecoded_.empty() &&
      (1.0 * packet.pts - undecoded_.rbegin()->first) * frames_per_tick < 1.5;
  if (may_pass_over && number >= 0 && !has_loose_clock &&
      (packet.flags & ~AV_PKT_FLAG_DISPOSABLE) == 0 && picture_->pts < packet.pts &&
      packet.pts < latest_stamp_ && !follows_another &&
      ffmpeg::is_disposable(*stream_->codecpar, packet)) {
    undecoded_[packet.pts] = packet.duration;
    return true;
  }
  if ((packet.flags & AV_PKT_FLAG_DISCARD) == 0)
    latest_stamp_ = std::max(latest_stamp_, packet.pts);
  return false;
}

// Takes one packet, of any stream.
void FfmpegDecoder::feed() {
  ffmpeg::Packet packet(av_packet_alloc());
  if (!read_ahead_.empty()) {
    packet = std::move(read_ahead_.front());
    read_ahead_.pop_front();
  } else if (const int code = read(*packet); code < 0) {
    damaged_ |= code != AVERROR_EOF;
    drained_ = true;
    avcodec_send_packet(codec_.get(), nullptr);
    return;
  }
  const AVStream& stream = *input_->streams[packet->stream_index];
  if (const auto stamp = std::max(packet->pts, packet->dts); stamp != AV_NOPTS_VALUE) {
    // Not by clock(): an MKV's declared length includes the time before its first frame.
    reached_ = std::max(reached_, (stamp + packet->duration) * av_q2d(stream.time_base));
  }
  if (&stream != stream_ || passes_over(*packet)) return;
  if (has_no_clock && seconds_since(last_fed_) < least_interval) {
    ++number;
    return;
  }
  last_fed_ = std::chrono::steady_clock::now();
  damaged_ |= avcodec_send_packet(codec_.get(), packet.get()) < 0;
}

}  // namespace facespan
