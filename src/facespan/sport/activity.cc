#include "facespan/sport/activity.h"

#include "facespan/sport/median.h"

namespace facespan {
namespace {

// In seconds of life.
constexpr double kLongestUnseen = 0.5;  // For which a player is taken to go on as before.
constexpr double kLeastStretch = 0.2;
constexpr double kDribbleBeat = 0.5;  // To either side of a bounce.
constexpr double kShotWindUp = 0.5;
constexpr double kLongestFollowThrough = 1;

// A value for each frame of a player's time in the video.
template <class Value>
class Frames {
 public:
  Frames(const Scene& scene, TimeSpan span, Value value)
      : scene_(scene),
        first_(scene.frame_from(span.start)),
        values_(end_of(span) - first_, value) {}

  Index first() const { return first_; }
  Index end() const { return first_ + std::ssize(values_); }
  Value at(Index frame) const { return values_[frame - first_]; }
  void set(Index frame, Value value) { values_[frame - first_] = value; }

  void set(TimeSpan span, Value value) {
    for (Index frame = std::max(scene_.frame_from(span.start), first_);
         frame < std::min(end_of(span), end()); ++frame)
      set(frame, value);
  }

  // Gives each run that is shorter than so many seconds of the video to the one before it.
  void drop_flickers(double seconds, const std::function<bool(Value)>& may_go) {
    for (Index start = first_, stop = first_; start < end(); start = stop) {
      while (stop < end() && at(stop) == at(start)) ++stop;
      const Index neighbour = start > first_ ? start - 1 : stop;
      if (neighbour == end() || !may_go(at(start)) ||
          scene_.frames[stop - 1].time - scene_.frames[start].time >= seconds)
        continue;
      for (Index frame = start; frame < stop; ++frame) set(frame, at(neighbour));
    }
  }

 private:
  Index end_of(TimeSpan span) const {
    return std::ranges::upper_bound(scene_.frames, span.end, {}, &SceneFrame::time) -
           scene_.frames.begin();
  }

  const Scene& scene_;
  Index first_;
  std::vector<Value> values_;
};

// In metres a second. What goes towards the camera or away shows in the body's size.
double ground_speed(const Play& play, const Player& player, double time) {
  const TimeSpan span = play.around(time, 0.5, 0.5);
  const std::span<const Posture> early = player.during({span.start, time});
  const std::span<const Posture> late = player.during({time, span.end});
  if (early.size() < 3 || late.size() < 3 || early.front().view != late.back().view) return 0;
  const auto change = [&](const auto& value) {
    return median_of(late, value) - median_of(early, value);
  };
  const double focal = kFocalLength * std::max(play.scene.size.width, play.scene.size.height) /
                       play.scene.frames[late.front().frame].viewpoint.zoom();
  const double across = change([](const Posture& body) { return body.hips.x; }) / late.front().unit;
  const double away = change([&](const Posture& body) { return focal / body.unit; });
  // The size is off by a few per cent, which on a far player would be a stride. One who really
  // goes away also goes up the picture.
  const bool is_borne_out = -change(&Posture::floor) / late.front().unit / away > 0.04;
  const double doubt = is_borne_out ? 0.05 * focal / late.front().unit : INFINITY;
  return std::hypot(across, std::max(std::abs(away) - doubt, 0.0)) * kBallRadius /
         (change(&Posture::time) * play.speed);
}

bool is_in_stance(const Posture& body) {
  return body.knee_angle < 145 || std::abs(body.ankles[0].x - body.ankles[1].x) > 3.5 * body.unit ||
         body.highest_wrist() < body.shoulders.y;
}

// Close to whoever has the ball, with bent knees, feet apart or a hand up.
void mark_defending(const Play& play, const Player& player, Frames<Deed>& deeds) {
  constexpr double kGuarding = 18;  // Radii, or about two metres.
  for (const Possession& possession : play.possessions) {
    if (possession.player == &player) continue;
    for (const Posture& body : player.during(possession.span())) {
      const Posture* holder = possession.player->at(body.time, kLongestUnseen / play.speed);
      if (holder && body.distance_to(*holder) < kGuarding && is_in_stance(body))
        deeds.set(play.around(body.time, 0.25, 0.25), Deed::kDefending);
    }
  }
}

// It goes to another player, or far off to one who is out of sight.
bool ends_in_pass(const Play& play, const Possession& possession) {
  constexpr double kLeastPass = 12;    // Radii.
  constexpr double kSlowestPass = 28;  // Radii a second.
  const Touch& last = possession.touches.back();
  const TimeSpan soon = play.around(last.time(), 0, 1.5);
  const auto is_shot = [&](const Shot& shot) {
    return std::abs(shot.release_time - last.time()) * play.speed < 1;
  };
  if (std::ranges::any_of(play.shots, is_shot) || play.players.size() < 2 ||
      touches_of(*possession.player, play.possessions, soon).size() > 1)
    return false;
  const auto receives = [&](const Possession& next) {
    const Touch& first = next.touches.front();
    return first.path == last.path && first.time() > soon.start && first.time() < soon.end &&
           first.body->distance_to(*last.body) > kLeastPass;
  };
  const BallDetection& far = last.way_on(play.around(last.time(), 0, 0.6).end).back();
  const double way = std::abs(far.disc.centre.x - last.ball().disc.centre.x) / far.disc.radius;
  return std::ranges::any_of(play.possessions, receives) ||
         (way > kLeastPass && way > kSlowestPass * (far.time - last.time()) * play.speed);
}

// From lifting the ball until the arm comes down.
TimeSpan span_of(const Play& play, const Shot& shot) {
  TimeSpan span = play.around(shot.release_time, kShotWindUp, 0.3);
  for (const Posture& body :
       play.player(shot.track)
           .during({span.end, play.around(shot.release_time, 0, kLongestFollowThrough).end})) {
    if (!(body.highest_wrist() < body.head.y)) break;
    span.end = body.time;
  }
  return span;
}

void mark_possession(const Play& play, const Possession& possession, Frames<Deed>& deeds) {
  const TimeSpan had = possession.span();
  deeds.set(had, Deed::kHolding);
  for (std::size_t i = 0; i < possession.bounces.size(); ++i) {
    TimeSpan beat = play.around(possession.bounces[i], kDribbleBeat, kDribbleBeat);
    if (i > 0 && (possession.bounces[i] - possession.bounces[i - 1]) * play.speed < 1.5)
      beat.start = possession.bounces[i - 1];
    deeds.set({std::max(beat.start, had.start), std::min(beat.end, had.end)}, Deed::kDribbling);
  }
}

// A player who is seen from behind hides the ball that they are about to shoot.
void mark_shot(const Play& play, const Shot& shot, Frames<Deed>& deeds) {
  const TimeSpan span = span_of(play, shot);
  const std::vector<Touch> touches =
      touches_of(play.player(shot.track), play.possessions, play.around(span.start, 1.2, 0));
  deeds.set(
      {touches.empty() ? play.around(span.start, 0.4, 0).start : touches.back().time(), span.start},
      Deed::kHolding);
  deeds.set(span, Deed::kShooting);
}

std::vector<Stretch> stretches_of(const Play& play, const Player& player,
                                  const Frames<Deed>& deeds) {
  constexpr double kRunning = 2.2;  // Metres a second, at which people break into a run.
  const std::vector<SceneFrame>& frames = play.scene.frames;
  Frames<bool> runs(play.scene, {player.postures.front().time, player.postures.back().time}, false);
  for (Index frame = runs.first(); frame < runs.end(); ++frame)
    runs.set(frame, ground_speed(play, player, frames[frame].time) > kRunning);
  runs.drop_flickers(0.5 / play.speed, [](bool) { return true; });

  std::vector<Stretch> timeline;
  for (Index frame = deeds.first(); frame < deeds.end(); ++frame) {
    const TimeSpan shown{frames[frame].time, frame + 1 < deeds.end() ? frames[frame + 1].time
                                                                     : player.person->span.end};
    if (!player.at(shown.start, kLongestUnseen / 2 / play.speed) && deeds.at(frame) == Deed::kOther)
      continue;
    const Stretch now{deeds.at(frame), shown, runs.at(frame)};
    Stretch* last = timeline.empty() ? nullptr : &timeline.back();
    // A shot or a pass is one stretch, and so is what a change of pace would cut a sliver off.
    const bool is_whole = now.deed == Deed::kShooting || now.deed == Deed::kPassing;
    if (!last || last->deed != now.deed || last->span.end < shown.start) {
      timeline.push_back(now);
      continue;
    }
    const Index ahead =
        std::min(play.scene.frame_from(shown.start + kLeastStretch / play.speed), deeds.end() - 1);
    if (last->is_running != now.is_running && !is_whole && deeds.at(ahead) == now.deed) {
      if ((last->span.end - last->span.start) * play.speed >= kLeastStretch)
        timeline.push_back(now);
      timeline.back().is_running = now.is_running;
    }
    timeline.back().span.end = shown.end;
  }
  return timeline;
}

}  // namespace

std::string name_of(Deed deed) {
  constexpr std::array kNames{"shooting", "dribbling", "holding", "passing", "defending", "other"};
  return kNames[static_cast<int>(deed)];
}

std::string Stretch::text() const {
  if (!is_running) return name_of(deed);
  return deed == Deed::kOther ? "running" : name_of(deed) + ", running";
}

Activity Activity::of(const Play& play, const Player& player) {
  Activity activity;
  if (player.postures.empty()) return activity;
  Frames deeds(play.scene, {player.postures.front().time, player.postures.back().time},
               Deed::kOther);
  mark_defending(play, player, deeds);
  for (const Possession& possession : play.possessions) {
    if (possession.player != &player) continue;
    mark_possession(play, possession, deeds);
    std::ranges::copy(possession.bounces, std::back_inserter(activity.dribbles));
    if (ends_in_pass(play, possession)) activity.passes.push_back(possession.touches.back().time());
  }
  for (const double pass : activity.passes) deeds.set(play.around(pass, 0.3, 0.25), Deed::kPassing);
  for (const Shot& shot : play.shots) {
    if (shot.track == player.person->track) mark_shot(play, shot, deeds);
  }
  deeds.drop_flickers(kLeastStretch / play.speed,
                      [](Deed deed) { return deed != Deed::kShooting && deed != Deed::kPassing; });
  activity.timeline = stretches_of(play, player, deeds);
  return activity;
}

double Activity::seconds_of(Deed deed) const {
  double seconds = 0;
  for (const auto& [own, span, is_running] : timeline)
    seconds += own == deed ? span.end - span.start : 0;
  return seconds;
}

double Activity::seconds_running() const {
  double seconds = 0;
  for (const auto& [deed, span, is_running] : timeline)
    seconds += is_running ? span.end - span.start : 0;
  return seconds;
}

}  // namespace facespan
