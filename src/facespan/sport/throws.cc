#include "facespan/sport/throws.h"

#include "facespan/body/smoothing.h"
#include "facespan/sport/median.h"

namespace facespan {
namespace {

constexpr double kWindUpSeconds = 0.75;     // In which the dip is sought.
constexpr double kPushSeconds = 0.4;        // In which the arm straightens,
constexpr double kLeastStraightening = 20;  // by so many degrees until the release.
constexpr double kTightestElbow = 30;
constexpr double kLeastRate = 100;  // Degrees a second.
constexpr double kSecondsBetweenThrows = 1;
// The arm straightens in about 0.15 s, which fewer frames a second do not resolve.
constexpr double kLeastFramesForRates = 20;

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

// The moment of the wind-up, from `first` on, at which the quantity is least.
std::optional<Index> least_in_wind_up(ClipView clip,
                                      const std::function<double(const Moment&)>& quantity,
                                      Index first = 0) {
  std::optional<Index> found;
  double least = INFINITY;
  for (Index at =
           std::max(first, std::ssize(clip) - std::ssize(last_seconds(clip, kWindUpSeconds)));
       at + 1 < std::ssize(clip); ++at) {
    if (const double value = trend_at(clip, at, quantity).value; value < least) {
      least = value;
      found = at;
    }
  }
  return found;
}

// The dip and the set. A picture that holds the ball's whole flight has a small player, whose one
// knee is too roughly placed to time the dip; the height of the hips over the feet is not.
std::pair<std::optional<Index>, std::optional<Index>> wind_up_of(ClipView clip, Side hand) {
  const auto angle = [&](Joint joint) {
    return [=](const Moment& moment) { return shooters_angle(moment.pose.seen, hand, joint); };
  };
  if (!clip.back().release)
    return {least_in_wind_up(clip, angle(Joint::kKnee)),
            least_in_wind_up(clip, angle(Joint::kElbow))};
  const std::optional<Index> dip = least_in_wind_up(clip, [](const Moment& moment) {
    const Skeleton& body = moment.pose.seen;
    return std::fmax(body.at(kLeftSide, kAnkle).y, body.at(kRightSide, kAnkle).y) -
           std::fmax(body.at(kLeftSide, kHip).y, body.at(kRightSide, kHip).y);
  });
  return {dip, least_in_wind_up(clip, angle(Joint::kElbow), dip.value_or(0))};
}

// With the times of life in place of the video's.
Clip at_true_speed(ClipView clip, double speed) {
  Clip result(clip.begin(), clip.end());
  for (Moment& moment : result)
    moment.shown = {moment.shown.start * speed, moment.shown.end * speed};
  return result;
}

bool resolves_rates(ClipView clip) {
  std::vector<double> steps;
  for (std::size_t i = 1; i < clip.size(); ++i)
    steps.push_back(clip[i].time() - clip[i - 1].time());
  return median_of(steps) < 1.02 / kLeastFramesForRates;
}

// `filmed` ends with the release, so that nothing later can reach a measure.
Throw measured(ClipView filmed, Side hand) {
  const double speed = filmed.back().speed;
  filmed = last_seconds(filmed, 2 / speed);
  for (std::size_t i = filmed.size() - 1; i > 0; --i) {
    if (!leaps(filmed[i - 1], filmed[i])) continue;
    filmed = filmed.subspan(i);
    break;
  }
  const Clip clip = at_true_speed(filmed, speed);
  const bool has_rates = resolves_rates(last_seconds(clip, kWindUpSeconds));
  const auto instant = [&](Index at) {
    return Throw::Instant{filmed[at].frame, filmed[at].time()};
  };
  const std::optional<Index> release = std::ssize(clip) - 1;
  const auto [dip, set] = wind_up_of(clip, hand);
  Throw motion{.hand = hand, .release = instant(*release), .speed = speed};
  if (dip) motion.dip = instant(*dip);
  for (const std::optional<Index> at : {dip, release}) {
    for (const Joint joint : kJoints) {
      const auto angle = [&](const Moment& moment) {
        return shooters_angle(moment.pose.seen, hand, joint);
      };
      motion.measures.push_back(at ? angle(clip[*at]) : NAN);
      motion.measures.push_back(at && has_rates ? trend_at(clip, *at, angle).rate : NAN);
    }
  }
  if (set) motion.set = instant(*set);
  motion.measures.push_back(set ? elbow_angle(clip[*set], hand) : NAN);
  motion.measures.push_back(dip ? clip.back().time() - clip[*dip].time() : NAN);
  motion.measures.resize(throw_measures().size(), NAN);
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
    for (const auto& [name, unit] : {std::pair("release_angle", "°"),
                                     {"release_height", "m"},
                                     {"arc_height", "m"},
                                     {"entry_angle", "°"}})
      all.push_back({name, unit, std::nullopt, true});
    return all;
  }();
  return measures;
}

Index position_of_measure(std::string_view name) {
  return std::ranges::find(throw_measures(), name, &ThrowMeasure::name) - throw_measures().begin();
}

double& Throw::measure(std::string_view name) { return measures.at(position_of_measure(name)); }
double Throw::measure(std::string_view name) const {
  return measures.at(position_of_measure(name));
}

std::string ThrowMeasure::text(double value) const {
  if (std::isnan(value)) return "-";
  return unit.starts_with("°") ? fmt::format("{:.0f}{}", value, unit)
                               : fmt::format("{:.2f} {}", value, unit);
}

std::vector<Throw> find_throws(ClipView all) {
  std::vector<Throw> throws;
  for (std::size_t at = 0; at < all.size(); ++at) {
    if (all[at].release) throws.push_back(measured(all.first(at + 1), *all[at].release));
  }
  if (!throws.empty() || all.empty()) return throws;
  if (all.size() == 1) return throw_of_one_pose(all);

  const Clip held = while_ball_is_held(all);
  const Clip clip = at_true_speed(held, all[0].speed);
  const std::vector<Push> pushes = pushes_in(clip);
  const auto first_after = [&](const Push& push, double seconds) {
    return std::ranges::upper_bound(pushes, clip[push.at].time() + seconds, {},
                                    [&](const Push& other) { return clip[other.at].time(); });
  };
  for (auto first = pushes.begin(); first != pushes.end();) {
    const Push& fastest =
        *std::ranges::max_element(first, first_after(*first, kPushSeconds / 2), {}, &Push::rate);
    throws.push_back(measured(ClipView(held).first(fastest.at + 1), fastest.side));
    first = first_after(fastest, kSecondsBetweenThrows);
  }
  return throws;
}

std::vector<Throw> find_throws(const Footage& footage, const BodyTrack& person, double speed) {
  constexpr double kStep = 20;   // Seconds that are searched at a time,
  constexpr double kMargin = 3;  // with so many more on either side.
  std::vector<Throw> throws;
  for (int step = 0; person.span.start + step * kStep <= person.span.end; ++step) {
    const double start = person.span.start + step * kStep;
    Clip clip = footage.clip(person, {start - kMargin / speed, start + kStep + kMargin / speed});
    for (Moment& moment : clip) moment.speed = speed;
    if (clip.size() == 1 && (person.frames > 1 || !has_a_hand_up(clip[0].pose.seen))) continue;
    std::ranges::copy_if(find_throws(clip), std::back_inserter(throws), [&](const Throw& motion) {
      return motion.release.time >= start && motion.release.time < start + kStep;
    });
  }
  return throws;
}

TimeSpan span_around(double release, double speed) {
  return {release - 1 / speed, release + 0.5 / speed};
}

Clip keypoints_around(ClipView clip, const Throw& motion) {
  const TimeSpan span = span_around(motion.release.time, motion.speed);
  Clip part;
  for (const Moment& moment : clip) {
    if (moment.time() < span.start || moment.time() > span.end) continue;
    part.push_back({.frame = moment.frame,
                    .shown = moment.shown,
                    .pose = Pose::of(moment.pose.seen),
                    .ball = moment.ball,
                    .release = moment.frame == motion.release.frame ? moment.release : std::nullopt,
                    .speed = static_cast<float>(motion.speed)});
  }
  return part;
}

double shooters_angle(const Skeleton& skeleton, Side hand, Joint joint) {
  const double angle = angle_of(skeleton, hand, joint);
  // No elbow folds further. The arm points at the camera, or was misread.
  if (joint == Joint::kElbow && angle < kTightestElbow) return NAN;
  const bool of_leg = joint == Joint::kKnee || joint == Joint::kHip;
  return std::isnan(angle) && of_leg ? angle_of(skeleton, opposite(hand), joint) : angle;
}

}  // namespace facespan
