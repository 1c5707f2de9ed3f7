#include "facespan/tasks/faces/streams.h"

#include "facespan/core/advice.h"
#include "facespan/core/parallel.h"
#include "facespan/core/progress.h"
#include "facespan/media/stream.h"

namespace facespan {
namespace {

// While it lives, its thread may search a frame. As many may as there are cores, and the others
// get their turns in the order in which they came.
class Turn {
 public:
  Turn() {
    std::unique_lock lock(mutex);
    const Index own = begun++;
    changed.wait(lock, [&] { return own < ended + thread_count(); });
  }
  ~Turn() {
    const std::scoped_lock lock(mutex);
    ++ended;
    changed.notify_all();
  }
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;

 private:
  static inline std::mutex mutex;
  static inline std::condition_variable changed;
  static inline Index begun = 0;
  static inline Index ended = 0;
};

}  // namespace

Watch::Watch(FaceTracker tracker, const Input& source)
    : tracker_(std::move(tracker)), name_(source.path) {
  if (source.is_in_memory())
    throw InputError("only a video, a camera or an address can be watched");
  stream_ = std::make_unique<Stream>(source.path, source.address);
}

Watch::Watch(Watch&&) noexcept = default;
Watch::~Watch() = default;

std::optional<TrackedFrame> Watch::next() {
  if (has_ended_) return std::nullopt;
  const std::optional<Frame> frame = stream_->next();
  has_ended_ = !frame;
  if (frame && std::exchange(is_broken_, frame->image.empty()) != frame->image.empty())
    note("{}: {}", name_, is_broken_ ? "the connection broke; trying again" : "connected again");
  if (!frame || is_broken_) return TrackedFrame{.frame = last_, .events = tracker_.finish()};

  const Turn turn;
  TrackedFrame tracked = tracker_.update(frame->image, frame->shown.start);
  tracked.frame = *frame;
  last_ = {.number = frame->number, .shown = frame->shown};
  if (skips_still_) stream_->set_still_interval(still_interval_after(tracked));
  return tracked;
}

// Naming a face that has come takes frames, and so does ending one that has gone. Later ones only
// tell how long a face stays, and find one that is too faint to count as motion.
double Watch::still_interval_after(const TrackedFrame& tracked) {
  constexpr double kTimeToSettle = 2.5;
  std::vector<int> tracks;
  std::ranges::transform(tracked.faces, std::back_inserter(tracks), &FaceResult::track);
  const double now = tracked.frame.shown.start;
  if (std::exchange(tracks_in_view_, tracks) != tracks) tracks_changed_at_ = now;
  if (now < tracks_changed_at_ + kTimeToSettle) return 0;
  return tracks.empty() ? 2 : 0.5;
}

bool Watch::is_live() const { return stream_->is_live(); }

FileResult Watch::summary() const {
  if (is_live()) return {name_};
  return {
      .path = name_, .video = {{stream_->frames(), stream_->seconds()}}, .flaw = stream_->flaw()};
}

Watch Recognizer::watch(const Input& source, const TrackOptions& options) {
  return {tracker(options), source};
}

bool is_stream(const Inputs& inputs) {
  if (std::ranges::all_of(inputs, &std::string::empty, &Input::address)) return false;
  if (inputs.size() > 1) throw InputError("a stream may never end, so it must be the only input");
  return true;
}

BatchResult watch_stream(Recognizer& recognizer, const Input& stream, const TrackOptions& options,
                         const BatchObserver& observer) {
  Watch watch = recognizer.watch(stream, options);
  if (watch.is_live() && !observer.on_event) {
    throw InputError("{} is live, so a list of its faces would never be ready; use {}", stream.path,
                     task_text("watch"));
  }
  if (observer.on_camera) observer.on_camera(stream.path);

  std::vector<FaceResult> appearances;
  while (const std::optional<TrackedFrame> tracked = watch.next()) {
    const auto& [frame, faces, events] = *tracked;
    for (const FaceEvent& event : events) {
      if (observer.on_event) observer.on_event(stream.path, event);
      if (event.kind == FaceEvent::Kind::kEnd && !watch.is_live())
        appearances.push_back(event.appearance);
    }
    if (observer.on_frame && !frame.image.empty())
      observer.on_frame({stream.path, 0, frame.number, frame.shown.start, faces});
  }
  if (watch.is_live()) return {};

  FileResult file = watch.summary();
  file.faces = std::move(appearances);
  std::ranges::sort(file.faces, {}, &FaceResult::track);
  if (!observer.on_file) return {{file}};
  observer.on_file(file);
  return {};
}

}  // namespace facespan
