#include "facespan/media/video.h"

#include <atomic>
#include <cmath>
#include <set>

#include "facespan/core/parallel.h"
#include "facespan/media/ffmpeg_plugin.h"

namespace facespan {
namespace {

// Each holds a frame back, which a camera cannot afford, and a few keep ahead of any search.
constexpr int kMostDecodingThreads = 4;

std::atomic<bool> cameras_stopped = false;

}  // namespace

bool has_video_extension(const Path& path) {
  static const std::set<std::string> kExtensions{
      ".mp4",  ".m4v", ".mov", ".qt",  ".3gp",  ".3g2", ".mkv",  ".webm", ".avi", ".divx", ".mts",
      ".m2ts", ".m2t", ".tod", ".mpg", ".mpeg", ".mpe", ".m1v",  ".m2v",  ".vob", ".vro",  ".wmv",
      ".asf",  ".flv", ".f4v", ".dv",  ".ogv",  ".rm",  ".rmvb", ".mxf",  ".wtv"};
  return kExtensions.contains(extension_of(path));
}

bool is_video(const Path& path) {
  return is_camera(path) || has_video_extension(path) ||
         (!has_photo_extension(path) && plugin<FfmpegPlugin>().starts_as_video(path) &&
          !starts_as_photo(path));
}

bool is_camera(const Path& path) { return path.native().starts_with("/dev/video"); }

VideoReader::VideoReader(const Path& path)
    : decoder_(plugin<FfmpegPlugin>().open_decoder(
          path, "",
          is_camera(path) ? 1 : std::clamp(thread_count() / 2, 1, kMostDecodingThreads))) {}
VideoReader::~VideoReader() = default;

std::optional<Frame> VideoReader::next() {
  if (!decoder_->advance()) return std::nullopt;
  return Frame{decoder_->image(), decoder_->number, decoder_->shown};
}

std::optional<Frame> VideoReader::skim() {
  if (!decoder_->advance()) return std::nullopt;
  return Frame{decoder_->sketch(), decoder_->number, decoder_->shown};
}

Image VideoReader::image_of(Index number) {
  return number == decoder_->number ? decoder_->image() : decoder_->image_before();
}

void VideoReader::pass_over_disposable_frames() { decoder_->may_pass_over = true; }
const std::vector<Frame>& VideoReader::passed_over() const { return decoder_->passed_over; }

std::string VideoReader::flaw() const { return decoder_->flaw(); }
const Path& VideoReader::path() const { return decoder_->path; }
Tags VideoReader::tags() const { return decoder_->tags(); }
double VideoReader::seconds() const { return decoder_->seconds; }
double VideoReader::frame_rate() const { return decoder_->frame_rate; }

Image VideoReader::frame_at(const Path& path, double seconds) {
  constexpr double kRounding = 0.002;  // An MKV keeps whole milliseconds.
  const double time = seconds + kRounding;
  // From a little before, since frames may be stored ahead of those that are shown earlier.
  for (double lead = 0.5;; lead *= 4) {
    const auto decoder = plugin<FfmpegPlugin>().open_decoder(path, "", 1);
    const bool is_past_a_jump = decoder->has_loose_clock && seconds > decoder->seconds + 1;
    if (seconds > lead + 0.5 && !is_past_a_jump && !decoder->seek(seconds - lead, time)) continue;
    while (decoder->shown.end <= time && decoder->advance()) {
    }
    return decoder->image();
  }
}

void stop_cameras() { cameras_stopped = true; }
bool cameras_are_stopped() { return cameras_stopped; }

std::string time_text(double seconds) {
  const std::int64_t tenths = std::llround(seconds * 10);
  const std::string end = fmt::format("{:02}.{}", tenths / 10 % 60, tenths % 10);
  const std::int64_t minutes = tenths / 600;
  return minutes < 60 ? fmt::format("{}:{}", minutes, end)
                      : fmt::format("{}:{:02}:{}", minutes / 60, minutes % 60, end);
}

}  // namespace facespan
