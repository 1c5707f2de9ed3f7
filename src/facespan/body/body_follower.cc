#include "facespan/body/body_follower.h"

#include <set>

#include "facespan/body/ball_cues.h"
#include "facespan/body/body_tracker.h"
#include "facespan/body/motion.h"
#include "facespan/core/advice.h"
#include "facespan/core/hash.h"
#include "facespan/core/installation.h"
#include "facespan/core/parallel.h"
#include "facespan/core/progress.h"
#include "facespan/core/work_cache.h"
#include "facespan/nets/catalogue.h"

namespace facespan {
namespace {

// A shorter track is more often the network's mistake than a person.
constexpr double kLeastTrackSeconds = 0.5;
constexpr double kSecondsBetweenLooks = 0.4;

// What the looks at one track's face came to.
struct Votes {
  // A stranger who is looked at often enough is named now and then, so one vote is not enough.
  std::optional<std::string> winner() const {
    int looks = 0;
    std::pair<int, std::string> best;
    for (const auto& [name, count] : counts) {
      looks += count;
      if (!name.empty()) best = std::max(best, {count, name});
    }
    return best.first > 0 && 3 * best.first >= looks ? std::optional(best.second) : std::nullopt;
  }

  std::map<std::string, int> counts;
  double next_look = 0;
  std::set<int> seen_with;  // The tracks in its frames.
};

void note_company(std::span<const TrackedPose> bodies, std::span<Votes> votes) {
  for (const TrackedPose& body : bodies) {
    for (const TrackedPose& other : bodies) votes[body.track].seen_with.insert(other.track);
  }
}

// Of two people in one frame who won the same name, it goes to the one with more votes for it.
std::optional<std::string> name_of_track(int track, std::span<const Votes> votes) {
  const std::optional<std::string> name = votes[track].winner();
  const auto claim = [&](int one) { return std::pair(votes[one].counts.at(*name), -one); };
  const bool is_taken = name && std::ranges::any_of(votes[track].seen_with, [&](int other) {
                          return votes[other].winner() == name && claim(other) > claim(track);
                        });
  return is_taken ? std::nullopt : name;
}

double prominence_of(const Pose& pose, cv::Size2f picture) {
  const cv::Point2f offset = flat(pose.estimated.middle(kHip)) - cv::Point2f(picture) / 2;
  const double off_centre = std::hypot(offset.x / picture.width, offset.y / picture.height);
  return pose.box().height / picture.height * std::exp(-8 * off_centre * off_centre);
}

Clip main_clip_in(const Footage& footage) {
  const BodyTrack* person = footage.main_person();
  return person ? footage.clip(*person, {0, INFINITY}) : Clip();
}

}  // namespace

std::string Naming::nobody() const {
  return person.empty() ? "nobody was found in it"
                        : fmt::format("no body in it shows the face of {}", person);
}

BodyFollower::BodyFollower(BodyExtras extras) : extras_(extras) {
  if (extras.fingers) hands_.emplace();
  method_ =
      fmt::format("clip {} {} {} {} {} {}", version(), sizeof(Moment), extras.actions,
                  fingerprint(network_for(Job::kFindBodies)), fingerprint(network_for(Job::kPose)),
                  hands_ ? fingerprint(network_for(Job::kHandPose)) : "");
}

Footage BodyFollower::follow(const Path& path, const Naming& naming) const {
  if (!is_video(path)) return follow(read_image(path), naming);
  VideoReader video(path);
  Progress progress(fmt::format("Following the people in {}", path.filename()),
                    std::llround(video.seconds() * video.frame_rate()));
  Footage footage = follow(
      [&] {
        progress.advance();
        return video.next();
      },
      naming);
  footage.flaw = video.flaw();
  return footage;
}

Footage BodyFollower::follow(const Image& photo, const Naming& naming) const {
  std::optional frame = Frame{to_rgb(photo)};
  return follow([&] { return std::exchange(frame, std::nullopt); }, naming);
}

Footage BodyFollower::follow(const std::function<std::optional<Frame>()>& next,
                             const Naming& naming) const {
  BodyTracker tracker(std::bind_front(&BodyDetector::find, &detector_),
                      std::bind_front(&PoseEstimator::estimate, &estimator_));
  Footage footage;
  std::vector<Votes> votes;
  Frame previous;
  while (const std::optional<Frame> frame = next()) {
    const std::vector<TrackedPose> bodies = tracker.next(*frame);
    const std::size_t known = votes.size();
    if (!bodies.empty()) votes.resize(std::max<std::size_t>(known, bodies.back().track + 1));

    std::vector<Moment> moments(bodies.size());
    parallel_for(std::ssize(bodies), [&](Index i) {
      const auto& [track, pose] = bodies[i];
      moments[i] = {frame->number, frame->shown, pose};
      if (hands_) hands_->add_fingers(frame->image, moments[i].pose);
      if (extras_.actions) moments[i].ball_cues = ball_cues(frame->image, pose);
      if (extras_.actions && std::cmp_less(track, known))
        moments[i].motion = body_motion(previous, *frame, pose);
      if (naming.namer && frame->shown.start >= votes[track].next_look) {
        votes[track].next_look = frame->shown.start + kSecondsBetweenLooks;
        if (const auto name = naming.namer(frame->image, pose)) ++votes[track].counts[*name];
      }
    });
    for (std::size_t i = 0; i < bodies.size(); ++i) {
      footage.add(bodies[i].track, moments[i], prominence_of(bodies[i].pose, frame->image.size()));
    }
    note_company(bodies, votes);
    previous = *frame;
  }

  const double frame_rate = (previous.number + 1) / std::max(previous.shown.end, 1e-6);
  const double least_frames =
      std::min(kLeastTrackSeconds * frame_rate, (previous.number + 1) / 4.0);
  footage.finish([&](BodyTrack& person) {
    person.name = name_of_track(person.track, votes);
    return person.frames >= least_frames && (naming.person.empty() || person.name == naming.person);
  });
  return footage;
}

Clip BodyFollower::main_clip(const Path& video) const {
  clip_seconds(video);
  const std::string key = method_ + sha256_of_file(video);
  if (const std::optional<std::string> bytes = WorkCache::shared().find(key))
    return clip_from_bytes(*bytes);
  const Footage footage = follow(video);
  if (!footage.flaw.empty()) throw PhotoError(video, footage.flaw);
  Clip clip = main_clip_in(footage);
  WorkCache::shared().keep(key, to_bytes(clip));
  return clip;
}

Clip BodyFollower::main_clip(const Image& photo) const { return main_clip_in(follow(photo)); }

double clip_seconds(const Path& video) {
  const double seconds = is_camera(video) ? INFINITY : VideoReader(video).seconds();
  if (seconds <= kMaxClipSeconds) return seconds;
  throw PhotoError(
      video,
      fmt::format("it is longer than the {} seconds that a clip of one action or throw may be; "
                  "cut it, or find its throws with {}",
                  kMaxClipSeconds, task_text("throws")));
}

}  // namespace facespan
