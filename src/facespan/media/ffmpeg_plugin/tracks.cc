#include "facespan/media/ffmpeg_plugin/tracks.h"

#include <mutex>

#include "facespan/media/video.h"

extern "C" {
#include <libavutil/avstring.h>
#include <libavutil/parseutils.h>
}

namespace facespan::ffmpeg {
namespace {

// Infinite if the container does not say.
double frames_in(const AVStream& track) {
  if (track.disposition & AV_DISPOSITION_ATTACHED_PIC) return 1;
  if (track.nb_frames > 0) return static_cast<double>(track.nb_frames);
  const AVDictionaryEntry* length =
      av_dict_get(track.metadata, "DURATION", nullptr, 0);  // Matroska's.
  std::int64_t microseconds = 0;
  if (!length || av_parse_time(&microseconds, length->value, 1) < 0 ||
      track.avg_frame_rate.num == 0)
    return INFINITY;
  return std::round(1e-6 * microseconds * av_q2d(track.avg_frame_rate));
}

// Key frames alone are decoded, some sixteen of them, as a new size starts with one.
cv::Size2d sampled_size(const Path& path) {
  const Input input = open_input(path);
  const std::vector<AVStream*> tracks = video_tracks(*input);
  if (tracks.empty()) return {};
  AVStream& track = *tracks.front();
  const Codec codec(avcodec_alloc_context3(avcodec_find_decoder(track.codecpar->codec_id)));
  avcodec_parameters_to_context(codec.get(), track.codecpar);
  codec->max_pixels = kMaxFramePixels;
  if (avcodec_open2(codec.get(), nullptr, nullptr) < 0) return {};

  constexpr double kWorthSeeking = 5;
  const double step = std::max(1.0 * input->duration / AV_TIME_BASE / 16, 0.2);
  const double tick = av_q2d(track.time_base);
  const Packet packet(av_packet_alloc());
  const Picture picture(av_frame_alloc());
  cv::Size2d size;
  double last = 0;
  for (double due = -INFINITY; av_read_frame(input.get(), packet.get()) >= 0;
       av_packet_unref(packet.get())) {
    if (packet->stream_index != track.index || (packet->flags & AV_PKT_FLAG_KEY) == 0) continue;
    const double time = packet->pts == AV_NOPTS_VALUE ? last + step : packet->pts * tick;
    // The clock of a joined recording starts anew.
    if (const bool is_anew = time < std::exchange(last, time) && step < kWorthSeeking;
        time < due && !is_anew)
      continue;
    avcodec_send_packet(codec.get(), packet.get());
    avcodec_send_packet(codec.get(), nullptr);
    while (avcodec_receive_frame(codec.get(), picture.get()) == 0) {
      const cv::Size2d shown = shown_size(*input, track, picture.get());
      size = {std::max(size.width, shown.width), std::max(size.height, shown.height)};
    }
    avcodec_flush_buffers(codec.get());
    if (size.empty()) continue;
    due = time + std::max(step, input->duration > 0 ? 0 : time / 4);
    if (step >= kWorthSeeking &&
        av_seek_frame(input.get(), track.index, std::llround(due / tick), 0) < 0)
      break;
  }
  return size;
}

}  // namespace

std::vector<AVStream*> video_tracks(AVFormatContext& input) {
  std::vector<AVStream*> tracks;
  std::ranges::copy_if(std::span(input.streams, input.nb_streams), std::back_inserter(tracks),
                       [](const AVStream* one) {
                         return one->codecpar->codec_type == AVMEDIA_TYPE_VIDEO &&
                                avcodec_find_decoder(one->codecpar->codec_id) != nullptr;
                       });
  const auto is_still = [](const AVStream* one) { return frames_in(*one) <= 1; };
  if (!std::ranges::all_of(tracks, is_still)) std::erase_if(tracks, is_still);
  double most = 0;
  for (const AVStream* one : tracks) most = std::max(most, frames_in(*one));
  const int best = av_find_best_stream(&input, AVMEDIA_TYPE_VIDEO, -1, -1, nullptr, 0);
  std::ranges::stable_sort(tracks, std::greater(), [&](const AVStream* one) {
    return std::pair(frames_in(*one) >= most / 4, one->index == best);
  });
  if (!tracks.empty() && is_still(tracks.front())) tracks.resize(1);
  return tracks;
}

cv::Size2d shown_size(AVFormatContext& input, AVStream& track, AVFrame* picture) {
  const double stretch = av_q2d(av_guess_sample_aspect_ratio(&input, &track, picture));
  const cv::Size coded = picture ? cv::Size(picture->width, picture->height)
                                 : cv::Size(track.codecpar->width, track.codecpar->height);
  return {coded.width * (stretch > 0 ? stretch : 1), 1.0 * coded.height};
}

cv::Size2d size_for_all_frames(const Path& path, const AVFormatContext& opened) {
  if (av_match_list(opened.iformat->name, "mpegts,mpeg,matroska,flv", ',') <= 0 ||
      !std::filesystem::is_regular_file(path))
    return {};
  // One command opens a video several times.
  static std::mutex mutex;
  static std::tuple<Path, std::uintmax_t, std::filesystem::file_time_type> last_file;
  static cv::Size2d last_size;
  const std::tuple file(std::filesystem::absolute(path), std::filesystem::file_size(path),
                        std::filesystem::last_write_time(path));
  if (const std::scoped_lock lock(mutex); file == last_file) return last_size;
  const cv::Size2d size = sampled_size(path);
  const std::scoped_lock lock(mutex);
  last_file = file;
  return last_size = size;
}

}  // namespace facespan::ffmpeg
