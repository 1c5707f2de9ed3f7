#include "facespan/sport/release.h"

#include "facespan/sport/median.h"

namespace facespan {
namespace {

// How far a ball's centre is, in its radii, as it leaves the fingertips.
constexpr double kFromWrist = 2.9;
constexpr double kFromShoulder = 7;
constexpr double kMostGap = 2.5;  // Beyond that, for a pose that is misread or a frame too early.

// In seconds of life.
constexpr double kUnseenAfterRelease = 0.45;
constexpr double kSeenInHand = 0.2;
constexpr double kSinceStanding = 0.7;

// A body in the view.
struct Stance {
  Stance(const Moment& moment, const Scene& scene)
      : body(moment.pose.estimated), seen(moment.pose.seen) {
    for (Skeleton* skeleton : {&body, &seen}) {
      for (Point& point : skeleton->points)
        point = Point(scene.frames[moment.frame].viewpoint.in_view(flat(point)));
    }
  }

  // How far the ball is out of reach, in its radii; infinite if it cannot be this body's shot.
  double gap_to(const Disc& ball) const {
    const cv::Point2f shoulders = flat(body.middle(kShoulder));
    // A trunk is about four radii long, so this tells who is as far away as the ball.
    const double trunk = cv::norm(shoulders - flat(body.middle(kHip))) / ball.radius;
    if (std::isnan(trunk) || trunk <= 2 || trunk >= 8 || ball.centre.y > shoulders.y)
      return INFINITY;
    double gap = INFINITY;
    for (const Side side : kSides) {
      const cv::Point2f wrist = flat(seen.at(side, kWrist));
      if (wrist.y < shoulders.y)
        gap = std::min(gap, cv::norm(ball.centre - wrist) / ball.radius - kFromWrist);
    }
    // Small arms are often misread, and the shoulders seldom.
    const double from_shoulders = cv::norm(ball.centre - shoulders) / ball.radius - kFromShoulder;
    return std::min(gap, from_shoulders + (std::isfinite(gap) ? 1 : 0));
  }

  double lowest_foot() const {
    double lowest = NAN;
    for (const Side side : kSides) {
      for (const Keypoint part : {kHeel, kToe}) lowest = std::fmax(lowest, seen.at(side, part).y);
    }
    return lowest;
  }

  Skeleton body;
  Skeleton seen;
};

struct Handover {
  Release release;
  double gap = INFINITY;  // The least, with a penalty for hands that are not seen at the ball.
};

// The body may be lost for a few frames, so each frame takes the pose that is nearest in time.
Handover handover_from(const Footage& footage, const BodyTrack& person, const Flight& flight) {
  const Scene& scene = footage.scene;
  const double second = 1 / flight.speed();
  const double start = flight.first().time;
  const Clip clip = footage.clip(
      person, {start - (kUnseenAfterRelease + kSinceStanding) * second, start + 0.6 * second});
  if (clip.empty()) return {};
  const auto gap_at = [&](Index frame) {
    const double time = scene.frames[frame].time;
    const Moment& nearest = *std::ranges::min_element(
        clip, {}, [&](const Moment& one) { return std::abs(one.time() - time); });
    const bool rises = flight.velocity(time, scene.size).y > 0;
    return rises && std::abs(nearest.time() - time) < 0.5 * second
               ? Stance(nearest, scene).gap_to(flight.at(time))
               : INFINITY;
  };

  Handover found{{&person}};
  Index frame = std::ranges::lower_bound(scene.frames, start - kUnseenAfterRelease * second, {},
                                         &SceneFrame::time) -
                scene.frames.begin();
  for (; frame + 1 < std::ssize(scene.frames) && scene.frames[frame].time < start + 0.5 * second;
       ++frame) {
    const double gap = gap_at(frame);
    if (gap <= 0 || gap < found.gap) found.release.frame = frame;
    found.gap = std::min(found.gap, gap);
  }
  Release& release = found.release;
  release.time = scene.frames[release.frame].time;
  if (found.gap > kMostGap || release.time > start + kSeenInHand * second) return {};
  if (const double gap = gap_at(release.frame); gap < 0)
    release.time = std::lerp(release.time, scene.frames[release.frame + 1].time,
                             gap / (gap - gap_at(release.frame + 1)));

  std::vector<double> feet;
  std::array<double, 2> lifts{};
  for (const Moment& moment : clip) {
    if (moment.frame <= release.frame && moment.time() > release.time - 0.15 * second) {
      const Skeleton& body = moment.pose.seen;
      for (const Side side : kSides)
        lifts[side] += std::fmax(body.middle(kShoulder).y - body.at(side, kWrist).y, 0);
    }
    if (moment.time() > release.time - kSinceStanding * second &&
        moment.time() < release.time - 0.2 * second)
      feet.push_back(Stance(moment, scene).lowest_foot());
  }
  if (lifts[kLeftSide] != lifts[kRightSide])
    release.hand = lifts[kLeftSide] > lifts[kRightSide] ? kLeftSide : kRightSide;
  release.floor = median_of(feet);
  return found;
}

}  // namespace

std::optional<Release> release_of(const Footage& footage, const Flight& flight) {
  Handover nearest;
  for (const BodyTrack& person : footage.people()) {
    if (const Handover one = handover_from(footage, person, flight); one.gap < nearest.gap)
      nearest = one;
  }
  return nearest.release.shooter ? std::optional(nearest.release) : std::nullopt;
}

}  // namespace facespan
