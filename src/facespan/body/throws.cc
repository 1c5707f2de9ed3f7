#include "facespan/body/throws.h"

#include "facespan/body/smoothing.h"

namespace facespan {
namespace {

constexpr double kWindUpSeconds = 0.75;     // In which the dip is sought.
constexpr double kPushSeconds = 0.4;        // In which the arm straightens,
constexpr double kLeastStraightening = 20;  // by so many degrees until the release.
constexpr double kLeastRate = 100;          // Degrees a second.
constexpr double kSecondsBetweenThrows = 1;

double elbow_angle(const Moment& moment, Side side) {
  return angle_of(moment.pose.seen, side, Joint::kElbow);
}

// Along the trunk, so that it does not matter which way a file's axes point.
double height_of(const Point& point, const Skeleton& skeleton, Side side) {
  const Point trunk = skeleton.at(side, kShoulder) - skeleton.at(side, kHip);
  const Point up = is_seen(trunk) ? trunk / cv::norm(trunk) : Point(0, -1, 0);
  return up.dot(point - skeleton.at(side, kShoulder));
}

double wrist_height(const Skeleton& skeleton, Side side) {
  return height_of(skeleton.at(side, kWrist), skeleton, side);
}

double forearm_length(const Skeleton& skeleton, Side side) {
  return cv::norm(skeleton.at(side, kWrist) - skeleton.at(side, kElbow));
}

bool has_a_hand_up(const Skeleton& skeleton) {
  return wrist_height(skeleton, kLeftSide) > 0 || wrist_height(skeleton, kRightSide) > 0;
}

// The moments from so many seconds before the last of `clip`.
ClipView last_seconds(ClipView clip, double seconds) {
  return {std::ranges::lower_bound(clip, clip.back().time() - seconds, {}, &Moment::time),
          clip.end()};
}

// Whether the arm has just pushed from a bend to above the head, which is about a forearm higher
// than the shoulder.
bool ends_in_push(ClipView clip, Side side) {
  const Skeleton& now = clip.back().pose.seen;
  const auto was_wound_up = [&](const Moment& moment) {
    return elbow_angle(clip.back(), side) - elbow_angle(moment, side) > kLeastStraightening &&
           wrist_height(moment.pose.seen, side) < wrist_height(now, side);
  };
  return wrist_height(now, side) > 0.75 * forearm_length(now, side) &&
         std::ranges::any_of(last_seconds(clip, kPushSeconds), was_wound_up);
}

struct Push {
  Index at = 0;
  Side side = kRightSide;
  double rate = 0;
};

// Each moment at which an arm is pushing.
std::vector<Push> pushes_in(ClipView clip) {
  std::vector<Push> pushes;
  for (Index at = 0; at < std::ssize(clip); ++at) {
    for (const Side side : kSides) {
      if (!ends_in_push(clip.first(at + 1), side)) continue;
      const double rate =
          trend_at(clip, at, [&](const Moment& moment) { return elbow_angle(moment, side); }).rate;
      if (rate > kLeastRate) pushes.push_back({at, side, rate});
    }
  }
  return pushes;
}

// Without the moments in which the ball is known to be out of the hands. The centre of one that is
// held is less than a forearm from a wrist.
Clip while_ball_is_held(ClipView all) {
  Clip clip;
  std::ranges::copy_if(all, std::back_inserter(clip), [](const Moment& moment) {
    const Skeleton& body = moment.pose.seen;
    return !is_seen(moment.ball) || std::ranges::any_of(kSides, [&](Side side) {
      return cv::norm(moment.ball - body.at(side, kWrist)) < forearm_length(body, side);
    });
  });
  return clip;
}

// The moment of the wind-up at which the joint is bent most.
std::optional<Index> most_bent(ClipView clip, Side hand, Joint joint) {
  const auto angle = [&](const Moment& moment) {
    return shooters_angle(moment.pose.seen, hand, joint);
  };
  std::optional<Index> found;
  double least = INFINITY;
  for (Index at = std::ssize(clip) - std::ssize(last_seconds(clip, kWindUpSeconds));
       at + 1 < std::ssize(clip); ++at) {
    if (const double value = trend_at(clip, at, angle).value; value < least) {
      least = value;
      found = at;
    }
  }
  return found;
}

// `clip` ends with the release, so that nothing later can reach a measure.
Throw measured(ClipView clip, Side hand) {
  const auto instant = [&](Index at) { return Throw::Instant{clip[at].frame, clip[at].time()}; };
  const std::optional<Index> release = std::ssize(clip) - 1;
  const std::optional<Index> dip = most_bent(clip, hand, Joint::kKnee);
  Throw motion{.hand = hand, .release = instant(*release)};
  if (dip) motion.dip = instant(*dip);
  for (const std::optional<Index> at : {dip, release}) {
    for (const Joint joint : kJoints) {
      const auto angle = [&](const Moment& moment) {
        return shooters_angle(moment.pose.seen, hand, joint);
      };
      motion.measures.push_back(at ? angle(clip[*at]) : NAN);
      motion.measures.push_back(at ? trend_at(clip, *at, angle).rate : NAN);
    }
  }
  const std::optional<Index> set = most_bent(clip, hand, Joint::kElbow);
  motion.measures.push_back(set ? elbow_angle(clip[*set], hand) : NAN);
  motion.measures.push_back(dip ? motion.release.time - motion.dip->time : NAN);
  return motion;
}

std::vector<Throw> throw_of_one_pose(ClipView clip) {
  std::map<double, Side> by_height;
  for (const Side side : kSides) {
    if (!std::isnan(elbow_angle(clip[0], side)))
      by_height[wrist_height(clip[0].pose.seen, side)] = side;
  }
  if (by_height.empty()) return {};
  return {measured(clip, by_height.rbegin()->second)};
}

}  // namespace

const std::vector<ThrowMeasure>& throw_measures() {
  static const std::vector<ThrowMeasure> measures = [] {
    std::vector<ThrowMeasure> all;
    for (const char* instant : {"dip", "release"}) {
      for (const Joint joint : kJoints) {
        all.push_back({fmt::format("{}_at_{}", name_of(joint), instant), "°", joint});
        all.push_back({fmt::format("{}_rate_at_{}", name_of(joint), instant), "°/s", joint});
      }
    }
    all.push_back({"elbow_at_set", "°", Joint::kElbow});
    all.push_back({"dip_to_release", "s"});
    return all;
  }();
  return measures;
}

std::vector<Throw> find_throws(ClipView all) {
  if (all.size() == 1) return throw_of_one_pose(all);
  const Clip clip = while_ball_is_held(all);
  const std::vector<Push> pushes = pushes_in(clip);
  const auto first_after = [&](const Push& push, double seconds) {
    return std::ranges::upper_bound(pushes, clip[push.at].time() + seconds, {},
                                    [&](const Push& other) { return clip[other.at].time(); });
  };
  std::vector<Throw> throws;
  for (auto first = pushes.begin(); first != pushes.end();) {
    const Push& fastest =
        *std::ranges::max_element(first, first_after(*first, kPushSeconds / 2), {}, &Push::rate);
    throws.push_back(measured(ClipView(clip).first(fastest.at + 1), fastest.side));
    first = first_after(fastest, kSecondsBetweenThrows);
  }
  return throws;
}

std::vector<Throw> find_throws(const Footage& footage, const BodyTrack& person) {
  constexpr double kStep = 20;   // Seconds that are searched at a time,
  constexpr double kMargin = 3;  // with so many more on either side.
  std::vector<Throw> throws;
  for (int step = 0; person.span.start + step * kStep <= person.span.end; ++step) {
    const double start = person.span.start + step * kStep;
    const Clip clip = footage.clip(person, {start - kMargin, start + kStep + kMargin});
    if (clip.size() == 1 && (person.frames > 1 || !has_a_hand_up(clip[0].pose.seen))) continue;
    std::ranges::copy_if(find_throws(clip), std::back_inserter(throws), [&](const Throw& motion) {
      return motion.release.time >= start && motion.release.time < start + kStep;
    });
  }
  return throws;
}

TimeSpan span_around(const Throw& motion) {
  return {motion.release.time - 1, motion.release.time + 0.5};
}

Clip keypoints_around(ClipView clip, const Throw& motion) {
  const TimeSpan span = span_around(motion);
  Clip part;
  for (const Moment& moment : clip) {
    if (moment.time() < span.start || moment.time() > span.end) continue;
    part.push_back({.frame = moment.frame,
                    .shown = moment.shown,
                    .pose = Pose::of(moment.pose.seen),
                    .ball = moment.ball});
  }
  return part;
}

double shooters_angle(const Skeleton& skeleton, Side hand, Joint joint) {
  const double angle = angle_of(skeleton, hand, joint);
  const bool of_leg = joint == Joint::kKnee || joint == Joint::kHip;
  return std::isnan(angle) && of_leg ? angle_of(skeleton, opposite(hand), joint) : angle;
}

}  // namespace facespan
