#include "facespan/media/stream.h"

#include "facespan/core/pause.h"
#include "facespan/core/stop.h"
#include "facespan/media/ffmpeg_plugin.h"

namespace facespan {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kFramesKept = 3;

// Behind by more seconds than this, even decoding is too slow, and only key frames are decoded.
constexpr double kMostLag = 1;

}  // namespace

Stream::Stream(Path name, std::string address)
    : name_(std::move(name)), address_(std::move(address)), decoder_(open()) {
  if (address_.empty() ? is_camera(name_) : !decoder_->is_recording(seconds_since_start()))
    thread_ = std::jthread([this](const std::stop_token& stop) { read_live(stop); });
}

Stream::~Stream() = default;

std::unique_ptr<VideoDecoder> Stream::open() const {
  return plugin<FfmpegPlugin>().open_decoder(name_, address_, 1);
}

std::optional<Frame> Stream::next() {
  if (!is_live()) {
    while (decoder_->advance()) {
      if (decoder_->shown.start < next_time_) continue;
      next_time_ = decoder_->shown.start + kSearchInterval;
      return Frame{decoder_->image(), decoder_->number, decoder_->shown};
    }
    throw_if_stopped();
    return std::nullopt;
  }
  // A signal handler cannot wake a thread, so this one looks up now and then.
  for (std::unique_lock lock(mutex_); !cameras_are_stopped(); throw_if_stopped()) {
    if (failure_) std::rethrow_exception(failure_);
    if (!changed_.wait_for(lock, 50ms, [&] { return !latest_.empty(); })) continue;
    Frame frame = std::move(latest_.front());
    latest_.pop_front();
    return frame;
  }
  return std::nullopt;
}

void Stream::read_live(const std::stop_token& stop) try {
  const StopScope scope(stop);
  for (auto pause = 125ms; !stop.stop_requested() && !cameras_are_stopped();) {
    const Index before = number_;
    const double opened_at = seconds_since_start();
    try {
      if (!decoder_) decoder_ = open();
      read_connection(stop);
    } catch (const PhotoError&) {
      if (number_ < 0) throw;  // What never gave a frame is not worth waiting for.
    }
    decoder_.reset();
    if (number_ > before) offer({.number = number_, .shown = {time_, time_}});
    const bool has_lasted = number_ > before && seconds_since_start() > opened_at + 2;
    pause = has_lasted ? 125ms : std::min(2 * pause, 2000ms);
    pause_for(pause, stop);
  }
} catch (const std::exception&) {
  const std::scoped_lock lock(mutex_);
  failure_ = std::current_exception();
}

void Stream::read_connection(const std::stop_token& stop) {
  double last_stamp = 0;
  double last_arrival = 0;
  double lag = 0;
  const Index first_number = number_ + 1;
  decoder_->least_interval = kSearchInterval;
  while (!stop.stop_requested() && decoder_->advance()) {
    const double arrival = seconds_since_start();
    const double by_arrival = arrival - std::exchange(last_arrival, arrival);
    const double by_stamp =
        decoder_->shown.start - std::exchange(last_stamp, decoder_->shown.start);
    // Frames may arrive in bursts, so their stamps tell the time better, where they are sound.
    const bool stamp_is_sound = !decoder_->has_no_clock && by_stamp > 0 && by_stamp < 10;
    const double step = stamp_is_sound ? by_stamp : by_arrival;
    const bool is_first = number_ < first_number;
    time_ = is_first ? std::max(time_, arrival) : time_ + step;
    number_ = first_number + decoder_->number;

    // Whoever has to wait for a frame is not behind.
    const bool has_waited = decoder_->waited > 0.25 / decoder_->frame_rate;
    lag = is_first || has_waited ? 0 : std::max(lag + by_arrival - step, 0.0);
    decoder_->decode_only_key_frames(lag > kMostLag);

    if (time_ < next_time_ && !decoder_->has_no_clock) continue;
    next_time_ = time_ + kSearchInterval;
    if (still_interval_ > 0 && is_still() && !is_first && time_ < offered_at_ + still_interval_)
      continue;
    offered_at_ = time_;
    offer({decoder_->image(), number_, {time_, time_ + 1 / decoder_->frame_rate}});
  }
}

// Not just after it moved, as a codec may take another frame to show the change sharply.
bool Stream::is_still() {
  const bool moved_before = std::exchange(has_just_moved_, motion_.sees_motion(decoder_->sketch()));
  return !has_just_moved_ && !moved_before;
}

void Stream::offer(Frame frame) {
  const std::scoped_lock lock(mutex_);
  if (latest_.size() == kFramesKept) {  // The oldest goes, but not the news of a break.
    latest_.erase(latest_.begin() + (latest_.front().image.empty() ? 1 : 0));
  }
  latest_.push_back(std::move(frame));
  changed_.notify_all();
}

double Stream::seconds_since_start() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

Index Stream::frames() const { return decoder_->number + 1; }
double Stream::seconds() const { return decoder_->shown.end; }
std::string Stream::flaw() const { return decoder_->flaw(); }

}  // namespace facespan
