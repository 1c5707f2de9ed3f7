#include "facespan/face/track/follow.h"

#include <deque>

#include "facespan/core/parallel.h"
#include "facespan/core/progress.h"
#include "facespan/media/cuts.h"

namespace facespan {
namespace {

constexpr double kCameraPiece = 2;

// Holds back each frame until its tracks have ended.
class Replay {
 public:
  Replay(const VideoReader& video, bool wants_images,
         const std::function<void(const FollowedFrame&)>& on_frame)
      : on_frame_(on_frame) {
    if (wants_images && !is_camera(video.path())) second_reading_.emplace(video.path());
  }

  void hold(Frame frame) {
    if (on_frame_) frames_.push_back(std::move(frame));
  }

  void hold(Track track) {
    if (on_frame_) tracks_.push_back(std::move(track));
  }

  // The next frames are decoded while one is handed on.
  void release_before(Index number) {
    parallel_flow([&] { return next_before(number); }, [](FollowedFrame&) {},
                  [&](FollowedFrame& followed) { hand_on(followed); });
  }

 private:
  std::optional<FollowedFrame> next_before(Index number) {
    if (frames_.empty() || frames_.front().number >= number) return std::nullopt;
    FollowedFrame followed{frames_.front()};
    frames_.pop_front();
    if (second_reading_) {
      const std::optional<Frame> again = second_reading_->next();
      // A damaged frame that was passed over has been counted, though it cannot be read.
      if (!again && !second_reading_->flaw().empty()) return std::nullopt;
      if (!again) throw PhotoError(second_reading_->path(), "it changed while it was read");
      followed.frame.image = again->image;
    }
    return followed;
  }

  void hand_on(FollowedFrame& followed) {
    const Index now = followed.frame.number;
    tracks_.remove_if([&](const Track& track) { return track.detections.back().frame < now; });
    for (const Track& track : tracks_) {
      if (track.covers(now)) followed.tracks.push_back(&track);
    }
    on_frame_(followed);
  }

  const std::function<void(const FollowedFrame&)>& on_frame_;
  std::optional<VideoReader> second_reading_;
  std::deque<Frame> frames_;
  std::list<Track> tracks_;
};

// A frame that is searched for faces.
struct Sample {
  Frame frame;
  bool ends_tracks = false;
  int shot = 0;
  std::vector<Frame> since_last;  // Up to and with this one.
  std::vector<Track::Detection> detections;
};

// Reads the video, and decides which frames are searched and where tracks end.
class Sampler {
 public:
  Sampler(VideoReader& video, const FollowOptions& options)
      : video_(video),
        live_(is_camera(video.path())),
        every_frame_(options.search_every_frame),
        keeps_images_(options.wants_images && live_),
        ahead_(video.skim()) {
    if (ahead_) cuts_.cuts_to(ahead_->image);
    // In a slow video most frames are searched.
    if (!every_frame_ && video.frame_rate() * kSearchInterval > 2)
      video.pass_over_disposable_frames();
  }

  // The last frame is always one.
  std::optional<Sample> next() {
    for (Sample sample; ahead_;) {
      // A search that falls on such a frame is made at the next, which does not delay the others.
      std::optional<double> due;
      for (const Frame& frame : video_.passed_over()) {
        sample.since_last.push_back(frame);
        if (!due && next_search_ > 0 && frame.shown.start >= next_search_) due = frame.shown.start;
      }
      sample.frame = *std::exchange(ahead_, video_.skim());
      sample.shot = shot_;
      Frame& held = sample.since_last.emplace_back(sample.frame);
      held.image = keeps_images_ ? video_.image_of(held.number) : Image();

      const double now = sample.frame.shown.start;
      const bool ends_shot = !ahead_ || cuts_.cuts_to(ahead_->image);
      sample.ends_tracks = ends_shot || (live_ && now >= piece_start_ + kCameraPiece);
      if (ends_shot) ++shot_;
      if (sample.ends_tracks) piece_start_ = now;
      if (!sample.ends_tracks && now < next_search_ && !every_frame_) continue;
      next_search_ = sample.ends_tracks ? 0 : due.value_or(now) + kSearchInterval;
      sample.frame.image = keeps_images_ ? held.image : video_.image_of(held.number);
      return sample;
    }
    return std::nullopt;
  }

 private:
  VideoReader& video_;
  bool live_;
  bool every_frame_;
  bool keeps_images_;  // A camera cannot be read a second time.
  std::optional<Frame> ahead_;
  CutFinder cuts_;
  int shot_ = 0;
  double next_search_ = 0;
  double piece_start_ = 0;
};

void search(Sample& sample, const Detector& detector, const FollowOptions& options) {
  const Frame& frame = sample.frame;
  for (const Face& face : detector.find_in_frame(frame.image)) {
    sample.detections.push_back({frame.number, frame.shown, face,
                                 options.measure ? options.measure(frame.image, face) : Vector()});
  }
}

}  // namespace

Followed follow_faces(VideoReader& video, const Detector& detector, const FollowOptions& options,
                      const std::function<void(const Track&)>& on_track,
                      const std::function<void(const FollowedFrame&)>& on_frame) {
  Replay replay(video, options.wants_images, on_frame);
  int tracks = 0;
  Tracker tracker(options.recognition, options.recognition ? 2 : 1, [&](Track track) {
    if (track.is_glimpse()) {
      if (options.on_glimpse) options.on_glimpse(track);
      return;
    }
    track.number = ++tracks;
    on_track(track);
    replay.hold(std::move(track));
  });

  Progress progress("Watching " + video.path().filename().native(),
                    std::llround(video.seconds() * video.frame_rate()));
  Sampler sampler(video, options);
  Followed followed;
  parallel_flow([&] { return sampler.next(); },
                [&](Sample& sample) { search(sample, detector, options); },
                [&](Sample& sample) {
                  const Frame& frame = sample.frame;
                  for (Frame& held : sample.since_last) replay.hold(std::move(held));
                  if (options.on_search) options.on_search(frame, sample.shot, sample.detections);
                  tracker.advance(frame.image, frame.shown, std::move(sample.detections));
                  if (sample.ends_tracks) tracker.end_all();
                  replay.release_before(tracker.first_open_frame().value_or(frame.number + 1));
                  followed = {frame.number + 1, frame.shown.end, frame.image.size()};
                  progress.advance(std::ssize(sample.since_last));
                });
  followed.flaw = video.flaw();
  return followed;
}

}  // namespace facespan
