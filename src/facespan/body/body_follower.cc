#include "facespan/body/body_follower.h"

#include "facespan/body/body_tracker.h"
#include "facespan/body/foreground.h"
#include "facespan/body/motion.h"
#include "facespan/body/track_records.h"
#include "facespan/core/parallel.h"
#include "facespan/core/progress.h"

namespace facespan {
namespace {

// A shorter track is more often the network's mistake than a person.
constexpr double kLeastTrackSeconds = 0.5;
constexpr double kSecondsBetweenLooks = 0.4;

// Finds the track that a user pointed at. Times and places are read off a player, and so are rough.
class Picker {
 public:
  explicit Picker(std::optional<Spot> spot) : spot_(spot) {}

  void look(const Frame& frame, const TrackedPose& body) {
    if (!spot_) return;
    const double seconds =
        std::max({frame.shown.start - spot_->time, spot_->time - frame.shown.end, 0.0});
    const Box box = body.pose.box();
    const cv::Point2f middle = (box.tl() + box.br()) / 2;
    const cv::Point2f off = spot_->place - middle;
    const double outside =
        std::max({std::abs(off.x) - box.width / 2, std::abs(off.y) - box.height / 2, 0.0F});
    if (seconds > 0.5 || outside > box.height / 4) return;
    nearest_.emplace(4 * seconds + (4 * outside + cv::norm(off)) / box.height, body.track);
  }

  bool has_picked(int person, std::span<const int> person_of) const {
    return !nearest_.empty() && person_of[nearest_.begin()->second] == person;
  }

 private:
  std::optional<Spot> spot_;
  std::map<double, int> nearest_;
};

struct ScannedFrame {
  BackedFrame backed;
  std::vector<Box> figures;
};

// The network takes many a backboard or bush for a body, but those are vague and stay still.
bool is_convincing(const Pose& pose, const ScannedFrame& scanned) {
  constexpr float kSharp = 0.55F;
  const auto moves_as = [&](const Box& figure) { return overlap(figure, pose.box()) > 0.3; };
  return !scanned.backed.background || pose.sharpness >= kSharp ||
         std::ranges::any_of(scanned.figures, moves_as);
}

// Those of one frame, in its pixels.
std::optional<std::vector<Disc>> balls_in(const Scene& scene, Index frame) {
  if (frame >= std::ssize(scene.frames)) return std::nullopt;
  while (scene.frames[frame].is_skipped) --frame;
  const Viewpoint& viewpoint = scene.frames[frame].viewpoint;
  std::vector<Disc> balls = scene.frames[frame].balls;
  for (Disc& ball : balls) {
    ball.centre = viewpoint.in_frame(ball.centre);
    ball.radius *= viewpoint.zoom();
  }
  return balls;
}

// A new view is known a frame late.
bool is_amid_view(const Scene& scene, Index frame) {
  return frame > 0 && frame + 2 < std::ssize(scene.frames) &&
         scene.frames[frame - 1].viewpoint.view == scene.frames[frame + 2].viewpoint.view;
}

void count_frame(const ScannedFrame& scanned, std::span<const TrackedPose> bodies,
                 std::span<TrackRecord> records) {
  for (const TrackedPose& body : bodies) {
    ++records[body.track].frames;
    if (is_convincing(body.pose, scanned)) ++records[body.track].convincing_frames;
    for (const TrackedPose& other : bodies) {
      if (other.track != body.track) ++records[body.track].frames_with[other.track];
    }
  }
}

// Joins and names the tracks, and keeps those that were asked for.
void settle_people(Footage& footage, std::vector<TrackRecord>& records, const Picker& picker,
                   const Naming& naming, const Frame& last) {
  const std::vector<int> person_of = join_tracks(records);
  for (int track = 0; track < std::ssize(records); ++track) {
    if (person_of[track] != track) footage.join(track, person_of[track]);
  }
  const double frame_rate = (last.number + 1) / std::max(last.shown.end, 1e-6);
  const double least_frames = std::min(kLeastTrackSeconds * frame_rate, (last.number + 1) / 4.0);
  footage.finish([&](BodyTrack& person) {
    person.name = name_of_track(person.track, records);
    if (person.frames < least_frames || 3 * records[person.track].convincing_frames < person.frames)
      return Footage::Role::kNobody;
    const bool is_wanted = naming.spot ? picker.has_picked(person.track, person_of)
                                       : naming.person.empty() || person.name == naming.person;
    if (is_wanted && !naming.person.empty()) person.name = naming.person;
    return is_wanted ? Footage::Role::kWanted : Footage::Role::kOther;
  });
}

double prominence_of(const Pose& pose, cv::Size2f picture) {
  const cv::Point2f offset = flat(pose.estimated.middle(kHip)) - cv::Point2f(picture) / 2;
  const double off_centre = std::hypot(offset.x / picture.width, offset.y / picture.height);
  return pose.box().height / picture.height * std::exp(-8 * off_centre * off_centre);
}

}  // namespace

std::string Naming::nobody() const {
  if (spot) {
    return fmt::format("nobody was found at x = {:g}, y = {:g} at {}", spot->place.x, spot->place.y,
                       time_text(spot->time));
  }
  return person.empty() ? "nobody was found in it"
                        : fmt::format("no body in it shows the face of {}", person);
}

BodyFollower::BodyFollower(BodyExtras extras) : extras_(std::move(extras)) {
  if (extras_.fingers) hands_.emplace();
}

Footage BodyFollower::follow(const Path& path, const Naming& naming) const {
  if (!is_video(path)) return follow(read_image(path), naming);
  Scene scene = extras_.scene_of_video && !is_camera(path) ? extras_.scene_of_video(path) : Scene();
  VideoReader video(path);
  Progress progress(fmt::format("Following the people in {}", path.filename()),
                    std::llround(video.seconds() * video.frame_rate()));
  std::optional<BackgroundReader> backgrounds;
  if (!is_camera(path)) backgrounds.emplace(path);
  Footage footage = follow(
      [&]() -> std::optional<BackedFrame> {
        progress.advance();
        const std::optional<Frame> frame = video.next();
        if (!frame) return std::nullopt;
        return backgrounds ? backgrounds->backed(*frame) : BackedFrame{*frame};
      },
      naming, std::move(scene));
  footage.flaw = video.flaw();
  return footage;
}

Footage BodyFollower::follow(const Image& photo, const Naming& naming) const {
  std::optional frame = BackedFrame{{to_rgb(photo)}};
  return follow([&] { return std::exchange(frame, std::nullopt); }, naming,
                extras_.scene_of_photo ? extras_.scene_of_photo(photo) : Scene());
}

Footage BodyFollower::follow(const std::function<std::optional<BackedFrame>()>& next,
                             const Naming& naming, Scene scene) const {
  BodyTracker tracker(std::bind_front(&BodyDetector::find, &detector_),
                      std::bind_front(&PoseEstimator::estimate, &estimator_));
  Footage footage;
  std::vector<TrackRecord> records;
  Picker picker(naming.spot);
  Frame previous;

  const auto measure = [&](const Frame& frame, const Pose& pose, TrackRecord& record) {
    Moment moment{frame.number, frame.shown, pose};
    if (hands_) hands_->add_fingers(frame.image, moment.pose);
    if (extras_.ball_cues) moment.ball_cues = extras_.ball_cues(frame.image, pose);
    moment.balls = balls_in(scene, frame.number);
    if (extras_.motion && record.frames > 0) moment.motion = body_motion(previous, frame, pose);
    record.first_seen = std::min(record.first_seen, frame.shown.start);
    record.last_seen = frame.shown.end;
    record.outfit += Outfit::of(frame.image, pose);
    if (naming.namer && frame.shown.start >= record.next_look) {
      record.next_look = frame.shown.start + kSecondsBetweenLooks;
      if (const auto name = naming.namer(frame.image, pose)) ++record.votes[*name];
    }
    return moment;
  };
  const auto take = [&](const ScannedFrame& scanned) {
    const auto& [frame, viewpoint, background] = scanned.backed;
    const std::vector<TrackedPose> bodies =
        tracker.next(frame, {background ? std::optional(scanned.figures) : std::nullopt,
                             balls_in(scene, frame.number), is_amid_view(scene, frame.number)});
    if (!bodies.empty())
      records.resize(std::max<std::size_t>(records.size(), bodies.back().track + 1));
    std::vector<Moment> moments(bodies.size());
    parallel_for(std::ssize(bodies), [&](Index i) {
      moments[i] = measure(frame, bodies[i].pose, records[bodies[i].track]);
    });
    for (std::size_t i = 0; i < bodies.size(); ++i) {
      footage.add(bodies[i].track, moments[i], prominence_of(bodies[i].pose, frame.image.size()));
      picker.look(frame, bodies[i]);
    }
    count_frame(scanned, bodies, records);
    previous = frame;
  };
  parallel_flow(
      [&]() -> std::optional<ScannedFrame> {
        if (std::optional<BackedFrame> backed = next()) return ScannedFrame{std::move(*backed)};
        return std::nullopt;
      },
      [&](ScannedFrame& one) { one.figures = moving_figures(one.backed); }, take);
  footage.scene = std::move(scene);
  footage.scene.size = previous.image.size();

  settle_people(footage, records, picker, naming, previous);
  return footage;
}

}  // namespace facespan
