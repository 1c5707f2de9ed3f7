#include "facespan/sport/release.h"

#include "facespan/sport/median.h"
#include "facespan/sport/throws.h"
#include "facespan/sport/video_speed.h"

namespace facespan {
namespace {

// How far a ball's centre is, in its radii, as it leaves the fingertips.
constexpr double kFromWrist = 2.9;
constexpr double kFromShoulder = 7;
constexpr double kMostGap = 2.5;  // Beyond that, for a pose that is misread or a frame too early.
constexpr double kLeastRise = 3;

// In seconds of life.
constexpr double kUnseenAfterRelease = 0.45;
constexpr double kSeenInHand = 0.2;
constexpr double kLastTouch = 1;
constexpr double kBetweenReleases = 0.8;

// How far the ball is out of reach, in its radii; infinite if it cannot be this body's shot.
double gap_between(const Posture& body, const Disc& ball) {
  if (!(std::abs(std::log(ball.radius / body.unit)) < 0.7) || ball.centre.y > body.shoulders.y)
    return INFINITY;
  double gap = INFINITY;
  for (const cv::Point2f wrist : body.wrists) {
    if (wrist.y < body.shoulders.y)
      gap = std::min(gap, cv::norm(ball.centre - wrist) / ball.radius - kFromWrist);
  }
  // Small arms are often misread, and the shoulders seldom.
  const double from_shoulders =
      cv::norm(ball.centre - body.shoulders) / ball.radius - kFromShoulder;
  return std::min(gap, from_shoulders + (std::isfinite(gap) ? 1 : 0));
}

bool had_ball(const Play& play, const Player& player, double time) {
  return !touches_of(player, play.possessions, play.around(time, kLastTouch, -0.1)).empty();
}

struct Handover {
  Release release;
  double gap = INFINITY;  // The least, with a penalty for hands that are not seen at the ball.
};

// The body may be lost for a few frames, so each frame takes the pose that is nearest in time.
Handover handover_from(const Play& play, const Player& player, const Flight& flight) {
  const Scene& scene = play.scene;
  const double second = 1 / (shows_gravity(flight) ? flight.speed() : play.speed);
  const double start = flight.first().time;
  const auto gap_at = [&](Index frame) {
    const double time = scene.frames[frame].time;
    const Posture* body = player.at(time, 0.5 * second);
    return body && flight.velocity(time, scene.size).y > 0 ? gap_between(*body, flight.at(time))
                                                           : INFINITY;
  };

  Handover found{{.shooter = &player, .flight = &flight}};
  const double unseen = shows_gravity(flight) ? kUnseenAfterRelease : kUnseenAfterRelease / 3;
  for (Index frame = scene.frame_from(start - unseen * second);
       frame + 1 < std::ssize(scene.frames) && scene.frames[frame].time < start + 0.6 * second;
       ++frame) {
    const double gap = gap_at(frame);
    if (gap <= 0 || gap < found.gap) found.release.frame = frame;
    found.gap = std::min(found.gap, gap);
  }
  Release& release = found.release;
  release.time = scene.frames[release.frame].time;
  if (found.gap > kMostGap || release.time > start + 2 * kSeenInHand * second) return {};
  if (const double gap = gap_at(release.frame); gap < 0)
    release.time = std::lerp(release.time, scene.frames[release.frame + 1].time,
                             gap / (gap - gap_at(release.frame + 1)));
  // A defender's raised hand may be nearer to the ball.
  if (!had_ball(play, player, release.time)) found.gap += 2 * kMostGap;
  return found;
}

// Whether it begins where another came down, as on the floor or the rim.
bool is_bounce(const Flight& flight, const Play& play) {
  const BallDetection& start = flight.first();
  return std::ranges::any_of(play.flights, [&](const Flight& other) {
    const BallDetection& end = other.last();
    return std::abs(start.time - end.time) * play.speed < 0.15 &&
           cv::norm(start.disc.centre - end.disc.centre) < 5 * start.disc.radius &&
           other.length() > 8 && other.velocity(end.time, play.scene.size).y < 0;
  });
}

// Follows the flight back to the nearest hands. None if it rose from elsewhere.
std::optional<Release> release_of(const Play& play, const Flight& flight) {
  if (!is_video_speed(flight.speed()) ||
      flight.velocity(flight.first().time, play.scene.size).y <= 0)
    return std::nullopt;
  Handover nearest;
  for (const Player& player : play.players) {
    if (Handover one = handover_from(play, player, flight); one.gap < nearest.gap)
      nearest = std::move(one);
  }
  Release& release = nearest.release;
  if (!release.shooter || flight.rise(release.time, play.scene.size) < kLeastRise ||
      is_bounce(flight, play))
    return std::nullopt;
  // Where the hands were not seen to have it, they must be up, or the flight leave no doubt.
  const Posture& body = *release.shooter->at(release.time, INFINITY);
  if (!had_ball(play, *release.shooter, release.time) && !shows_gravity(flight) &&
      !(body.highest_wrist() < body.head.y))
    return std::nullopt;
  std::ranges::copy_if(flight.detections(), std::back_inserter(release.way),
                       [&](const BallDetection& one) { return one.frame >= release.frame; });
  // A head rises and falls in a jump too, but stays with its body, and a dribble stays low.
  const Disc held = flight.at(release.time);
  const auto is_away = [&](const BallDetection& one) {
    return cv::norm(one.disc.centre - held.centre) > 4 * held.radius &&
           one.disc.centre.y < body.shoulders.y - kFromShoulder * body.unit;
  };
  return std::ranges::any_of(release.way, is_away) ? std::optional(release) : std::nullopt;
}

// How the ball goes on from a touch: in its radii a second, to the right and up. None if it is
// lost.
std::optional<cv::Point2d> departure_from(const Play& play, const Touch& touch) {
  const std::span<const BallDetection> way = touch.way_on(play.around(touch.time(), 0, 0.3).end);
  const cv::Point2d step =
      (way.back().disc.centre - way.front().disc.centre) / way.front().disc.radius;
  if (cv::norm(step) < 2) return std::nullopt;
  return cv::Point2d(step.x, -step.y) / ((way.back().time - way.front().time) * play.speed);
}

bool goes_up(const cv::Point2d& velocity) {
  constexpr double kSlowestRise = 15;  // It then gains a fifth of a metre.
  return velocity.y > kSlowestRise && velocity.y > 0.6 * std::abs(velocity.x);
}

// For a ball that soon leaves the picture, or is lost in front of a crowd.
std::optional<Release> lift_off(const Play& play, const Possession& possession) {
  const Touch& last = possession.touches.back();
  const std::optional<cv::Point2d> velocity = departure_from(play, last);
  if (last.ball().disc.centre.y > last.body->head.y || !velocity || !goes_up(*velocity))
    return std::nullopt;
  const std::span<const BallDetection> way = last.way_on(play.around(last.time(), 0, 0.5).end);
  return Release{possession.player,       last.ball().frame, last.time(), nullptr, false,
                 {way.begin(), way.end()}};
}

// Whether the ball that the player lifted is gone after that time, and not down or aside.
bool lets_go_upwards(const Play& play, const Player& player, double time) {
  const std::vector<Touch> touches =
      touches_of(player, play.possessions, play.around(time, 0.6, 0.7));
  if (touches.empty() || touches.back().time() > play.around(time, 0, 0.25).end) return false;
  const Touch& last = touches.back();
  const float height = last.ball().disc.centre.y;
  const std::optional<cv::Point2d> velocity = departure_from(play, last);
  return touches.front().ball().disc.centre.y - height > 1.5 * last.body->unit &&
         height < last.body->shoulders.y && (!velocity || goes_up(*velocity));
}

// Where the video or the picture ends at the release, a glimpse of a ball in raised hands must do.
bool is_cut_off_with_ball(const Play& play, const Player& player, const Throw::Instant& release) {
  if (player.postures.empty()) return false;
  const Posture& last = *player.at(release.time, INFINITY);
  const float room =
      play.scene.frames[last.frame].viewpoint.in_frame({last.head.x, last.highest_wrist()}).y;
  if (play.around(release.time, 0, 0.3).end < play.scene.frames.back().time && room > 3 * last.unit)
    return false;
  return std::ranges::any_of(
      player.during(play.around(release.time, 0.5, 0.05)), [&](const Posture& body) {
        return std::ranges::any_of(play.scene.frames[body.frame].balls, [&](const Disc& ball) {
          return ball.confidence > 0.25 && body.is_level_with(ball) &&
                 ball.centre.y < body.head.y && body.from_hands(ball.centre) < kFromWrist;
        });
      });
}

// For a ball that is not seen to fly at all, the arm's push tells the release.
std::vector<Release> pushes_of(const Play& play, const Player& player) {
  std::vector<Release> releases;
  for (const Throw& motion : find_throws(play.footage, *player.person, play.speed)) {
    if (lets_go_upwards(play, player, motion.release.time) ||
        is_cut_off_with_ball(play, player, motion.release))
      releases.push_back({&player, motion.release.frame, motion.release.time});
  }
  return releases;
}

}  // namespace

std::vector<Release> find_releases(const Play& play) {
  std::vector<Release> all;  // The best evidence first.
  for (const Flight& flight : play.flights) {
    if (std::optional<Release> release = release_of(play, flight)) all.push_back(*release);
  }
  std::ranges::stable_sort(all, std::greater(), [](const Release& one) { return one.way.size(); });
  for (const Possession& possession : play.possessions) {
    if (std::optional<Release> release = lift_off(play, possession)) all.push_back(*release);
  }
  for (const Player& player : play.players)
    std::ranges::move(pushes_of(play, player), std::back_inserter(all));

  for (const Possession& possession : play.possessions) {  // As in a lay-up.
    const Touch& last = possession.touches.back();
    if (last.ball().disc.centre.y < last.body->shoulders.y)
      all.push_back({possession.player, last.ball().frame, last.time(), nullptr, true});
  }

  std::vector<Release> kept;
  for (Release& release : all) {
    const auto is_same = [&](const Release& other) {
      if (std::abs(other.time - release.time) * play.speed > kBetweenReleases) return false;
      if (other.shooter == release.shooter || !release.flight || !other.flight) return true;
      const Disc ball = release.flight->last().disc;
      return cv::norm(other.flight->at(release.flight->last().time).centre - ball.centre) <
             3 * ball.radius;
    };
    if (std::ranges::none_of(kept, is_same)) kept.push_back(std::move(release));
  }
  std::ranges::stable_sort(kept, {}, &Release::time);
  return kept;
}

std::optional<Side> hand_of(const Play& play, const Release& release) {
  std::array<double, 2> lifts{};
  for (const Moment& moment :
       play.footage.clip(*release.shooter->person, play.around(release.time, 0.15, 1e-4))) {
    const Skeleton& body = moment.pose.seen;
    for (const Side side : kSides)
      lifts[side] += std::fmax(body.middle(kShoulder).y - body.at(side, kWrist).y, 0);
  }
  if (lifts[kLeftSide] == lifts[kRightSide]) return std::nullopt;
  return lifts[kLeftSide] > lifts[kRightSide] ? kLeftSide : kRightSide;
}

double floor_under(const Play& play, const Release& release) {
  const Clip clip =
      play.footage.clip(*release.shooter->person, play.around(release.time, 0.7, -0.2));
  return median_of(clip, [&](const Moment& moment) {
    const Viewpoint& viewpoint = play.scene.frames[moment.frame].viewpoint;
    double lowest = NAN;
    for (const Side side : kSides) {
      for (const Keypoint part : {kHeel, kToe})
        lowest = std::fmax(lowest, viewpoint.in_view(flat(moment.pose.seen.at(side, part))).y);
    }
    return lowest;
  });
}

}  // namespace facespan
