#include "facespan/tasks/bodies/throw_pictures.h"

#include "facespan/body/pose_drawing.h"
#include "facespan/media/drawing.h"
#include "facespan/tasks/bodies/canvas.h"

namespace facespan {
namespace {

const cv::Size kStillSize(240, 320);
const cv::Size kFlightSize(480, 320);

// The rim, and the ball's way until that time.
void draw_shot(Canvas& canvas, const Shot& shot, const Viewpoint& viewpoint, double until) {
  if (shot.hoop) canvas.draw_rim(shot.hoop->box(viewpoint));
  canvas.draw_way(shot, viewpoint, until);
}

Viewpoint viewpoint_at(const Footage& footage, Index frame) {
  return frame < std::ssize(footage.scene.frames) ? footage.scene.frames[frame].viewpoint
                                                  : Viewpoint();
}

// One for all of a throw's stills, so that they show how the body rises.
Box shooters_box(const Footage& footage, const FoundThrow& found) {
  const Throw& motion = found.motion;
  const double start =
      std::min(motion.dip.value_or(motion.release).time, motion.set.value_or(motion.release).time);
  Box box;
  for (const Moment& moment :
       footage.clip(*found.shooter, {start, motion.release.time + 0.1 / motion.speed}))
    box |= moment.pose.box();
  if (found.shot && found.shot->flight)
    box |= box_around(found.shot->flight->at(motion.release.time),
                      viewpoint_at(footage, motion.release.frame));
  return box;
}

ThrowPicture picture_of_throw(const Frame& frame, const Footage& footage, const FoundThrow& found,
                              const std::string& name) {
  const Viewpoint viewpoint = viewpoint_at(footage, frame.number);
  const bool is_flight = name == "flight";
  Box area = shooters_box(footage, found);
  if (is_flight) {
    for (const BallDetection& one : found.shot->way) area |= box_around(one.disc, viewpoint);
  }
  Canvas canvas(frame.image, area, is_flight ? kFlightSize : kStillSize);
  if (found.shot && frame.number == found.shot->release)
    draw_shot(canvas, *found.shot, viewpoint, INFINITY);
  if (const auto moment = std::ranges::find(found.clip, frame.number, &Moment::frame);
      moment != found.clip.end())
    canvas.draw(moment->pose.seen);
  return {name, encode_image(canvas.image, ".jpg", 82)};
}

// The frames in which a throw is drawn on the video. Its result stays for a moment.
struct Showing {
  const FoundThrow* found = nullptr;
  Index first = 0;
  Index decided = 0;
  Index last = 0;
};

Showing showing_of(const FoundThrow& found) {
  const Throw& motion = found.motion;
  const Index decided = found.was_followed() ? found.shot->way.back().frame : motion.release.frame;
  const Index first = std::min(motion.dip.value_or(motion.release).frame,
                               motion.set.value_or(motion.release).frame);
  return {&found, first, decided, decided + std::ssize(found.clip) / 2};
}

std::string phase_of(const Showing& showing, Index frame) {
  const FoundThrow& found = *showing.found;
  if (frame > showing.decided) return found.result ? name_of(*found.result) : "outcome not seen";
  if (frame >= found.motion.release.frame) {
    const double angle = found.motion.measure("release_angle");
    return std::isnan(angle) ? "release" : fmt::format("release at {:.0f}°", angle);
  }
  const auto since = [&](const std::optional<Throw::Instant>& instant) {
    return instant && instant->frame <= frame ? instant->frame : -1;
  };
  return since(found.motion.set) > since(found.motion.dip) ? "set" : "dip";
}

}  // namespace

void take_pictures(const Path& source, const Footage& footage, std::span<FoundThrow> throws) {
  std::multimap<Index, std::pair<FoundThrow*, const char*>> wanted;
  for (FoundThrow& found : throws) {
    const auto& [hand, dip, set, release, speed, measures] = found.motion;
    const std::array<std::optional<Throw::Instant>, kThrowPictures.size()> instants{
        dip, set, release, found.was_followed() ? std::optional(release) : std::nullopt};
    for (std::size_t i = 0; i < instants.size(); ++i) {
      if (instants[i]) wanted.emplace(instants[i]->frame, std::pair(&found, kThrowPictures[i]));
    }
  }
  if (wanted.empty()) return;
  const auto take = [&](const Frame& frame) {
    const auto [first, last] = wanted.equal_range(frame.number);
    for (const auto& [found, name] : std::ranges::subrange(first, last) | std::views::values)
      found->pictures.push_back(picture_of_throw(frame, footage, *found, name));
  };
  if (!is_video(source)) {
    take({read_image(source)});
    return;
  }
  read_frames_until(source, wanted.rbegin()->first, take);
}

void write_with_throws(const Path& video, const Footage& footage,
                       std::span<const FoundThrow> throws, const Path& copy) {
  std::vector<Showing> showings(throws.size());
  std::ranges::transform(throws, showings.begin(), showing_of);
  write_with_poses(video, footage, copy, false, [&](const Frame& frame) {
    Canvas canvas(frame.image);
    std::string phase;
    int attempts = 0;
    int made = 0;
    for (const Showing& showing : showings) {
      if (frame.number > showing.decided) {
        ++attempts;
        made += showing.found->result == ShotOutcome::kMade ? 1 : 0;
      }
      if (frame.number < showing.first || frame.number > showing.last) continue;
      if (showing.found->shot)
        draw_shot(canvas, *showing.found->shot, viewpoint_at(footage, frame.number),
                  frame.shown.start);
      phase = fmt::format("   Shot {}: {}", &showing - showings.data() + 1,
                          phase_of(showing, frame.number));
    }
    // A label hangs under its box and grows with it, so this one is the picture's edge.
    const Mark score{Box(0, 0, frame.image.cols / 7.0F, 0),
                     fmt::format("Made {} of {}{}", made, attempts, phase)};
    return annotated(canvas.image, {&score, 1});
  });
}

}  // namespace facespan
