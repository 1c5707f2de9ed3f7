#include "facespan/sport/possession.h"

#include <map>

namespace facespan {
namespace {

// In the ball's radii.
constexpr double kInHand = 2.8;   // From a wrist.
constexpr double kOnTrunk = 1.6;  // From the spine, as hands that hold it there are often misread.
constexpr double kWithinReach = 12;  // To either side of the hips, for a dribble.

// In seconds of life.
constexpr double kPoseLasts = 0.15;
constexpr double kLongestUntouched = 1.6;  // Behind the body, or on its way to the floor and back.
constexpr double kLeastPossession = 0.2;
constexpr double kOwnerSeconds = 0.4;

constexpr double kSureTouch = 0.4;  // A confidence.

struct Claim {
  const Player* player = nullptr;
  Touch touch;
  double nearness = 0;  // From 0 to 1.
};

std::vector<Claim> claims_on(const BallPath& path, std::span<const Player> players, double speed) {
  std::vector<Claim> claims;
  for (Index i = 0; i < std::ssize(path); ++i) {
    const Disc& ball = path[i].disc;
    for (const Player& player : players) {
      const Posture* body = player.at(path[i].time, kPoseLasts / speed);
      if (!body || !body->is_level_with(ball)) continue;
      const double distance = std::fmin(body->from_hands(ball.centre) / kInHand,
                                        body->from_trunk(ball.centre) / kOnTrunk);
      if (distance < 1) claims.push_back({&player, {&path, i, body}, 1.2 - distance});
    }
  }
  return claims;
}

// A defender's hand is often as near for a moment, so it goes by who is nearest for a while.
bool is_owner(const Claim& claim, std::span<const Claim> claims, double speed) {
  const auto time_of = [](const Claim& one) { return one.touch.time(); };
  std::map<const Player*, double> shares;
  for (auto other =
           std::ranges::lower_bound(claims, time_of(claim) - kOwnerSeconds / speed, {}, time_of);
       other != claims.end() && time_of(*other) < time_of(claim) + kOwnerSeconds / speed; ++other)
    shares[other->player] += other->nearness;
  return shares[claim.player] >= std::ranges::max(shares | std::views::values);
}

// Where the ball was between two touches, as far as their paths show.
BallPath way_between(const Touch& from, const Touch& to) {
  const std::span<const BallDetection> leaving = from.way_on(to.time());
  BallPath way(leaving.begin(), leaving.end());
  const double lost = way.back().time;
  std::ranges::copy_if(std::span(*to.path).first(to.position + 1), std::back_inserter(way),
                       [&](const BallDetection& ball) { return ball.time > lost; });
  return way;
}

bool stays_near(std::span<const BallDetection> way, const Player& player, double speed) {
  return std::ranges::count_if(way, [&](const BallDetection& ball) {
           const Posture* body = player.at(ball.time, kPoseLasts / speed);
           return body &&
                  (std::abs(ball.disc.centre.x - body->hips.x) > kWithinReach * body->unit ||
                   ball.disc.centre.y < body->shoulders.y - 9 * body->unit);
         }) < 2;
}

bool is_kept(const Player& player, const Touch& from, const Touch& to, double speed) {
  const double seconds = (to.time() - from.time()) * speed;
  const bool was_let_go = from.ball().disc.centre.y < from.body->head.y - from.body->unit;
  return from.body->view == to.body->view && seconds < (was_let_go ? 0.6 : kLongestUntouched) &&
         stays_near(way_between(from, to), player, speed);
}

// The times at which the ball is lowest, each time that it goes down past the knees.
std::vector<double> bounces_in(std::span<const BallDetection> way, const Player& player,
                               double speed) {
  constexpr double kLow = 0.5;  // Of the way from the hips to the floor.
  constexpr double kLeastTravel = 0.25;
  std::vector<double> bounces;
  double highest = INFINITY;
  std::optional<double> lowest;
  for (const BallDetection& ball : way) {
    const Posture* body = player.at(ball.time, kPoseLasts / speed);
    if (!body) continue;
    const double depth = (ball.disc.centre.y - body->hips.y) / (body->floor() - body->hips.y);
    if (!lowest && depth > kLow && depth > highest + kLeastTravel) {
      bounces.push_back(ball.time);
      lowest = depth;
    } else if (!lowest) {
      highest = std::fmin(highest, depth);
    } else if (depth > *lowest) {
      bounces.back() = ball.time;
      lowest = depth;
    } else if (depth < *lowest - kLeastTravel) {
      highest = depth;
      lowest.reset();
    }
  }
  return bounces;
}

std::vector<double> bounces_of(const Possession& possession, double speed) {
  const auto& [player, touches, bounces] = possession;
  BallPath way;
  for (std::size_t i = 1; i < touches.size(); ++i)
    std::ranges::copy(way_between(touches[i - 1], touches[i]), std::back_inserter(way));
  // The video may end, or the ball be hidden, before it is back in the hand.
  const Touch& last = touches.back();
  if (last.path->back().time < last.time() + 0.6 / speed &&
      stays_near(last.way_on(INFINITY), *player, speed))
    std::ranges::copy(last.way_on(INFINITY), std::back_inserter(way));
  return bounces_in(way, *player, speed);
}

// A loose ball that flies or bounces past someone is at their hands for a moment too.
bool is_passing_by(const Possession& possession, double speed) {
  const auto [start, end] = possession.span();
  const auto is_sure = [](const Touch& touch) { return touch.ball().disc.confidence > kSureTouch; };
  return std::ranges::count_if(possession.touches, is_sure) < 2 || possession.touches.size() < 3 ||
         (end - start) * speed < kLeastPossession;
}

}  // namespace

std::span<const BallDetection> Touch::way_on(double until) const {
  const auto first = path->begin() + position;
  return {first, std::ranges::upper_bound(first + 1, path->end(), until, {}, &BallDetection::time)};
}

TimeSpan Possession::span() const {
  return {touches.front().time(),
          std::max(touches.back().time(), bounces.empty() ? 0 : bounces.back())};
}

std::vector<Possession> find_possessions(std::span<const Player> players,
                                         std::span<const BallPath> paths, double speed) {
  std::map<const Player*, std::map<Index, Touch>> touches;  // By their frames.
  for (const BallPath& path : paths) {
    const std::vector<Claim> claims = claims_on(path, players, speed);
    for (const Claim& claim : claims) {
      if (is_owner(claim, claims, speed))
        touches[claim.player].emplace(claim.touch.ball().frame, claim.touch);
    }
  }
  std::vector<Possession> all;
  for (const auto& [player, own] : touches) {
    for (const Touch& touch : own | std::views::values) {
      if (all.empty() || all.back().player != player ||
          !is_kept(*player, all.back().touches.back(), touch, speed))
        all.push_back({player});
      all.back().touches.push_back(touch);
    }
  }
  std::erase_if(all, [&](const Possession& one) { return is_passing_by(one, speed); });
  for (Possession& possession : all) possession.bounces = bounces_of(possession, speed);
  std::ranges::stable_sort(all, {}, [](const Possession& one) { return one.span().start; });
  return all;
}

std::vector<Touch> touches_of(const Player& player, std::span<const Possession> possessions,
                              TimeSpan span) {
  std::vector<Touch> found;
  for (const Possession& possession : possessions) {
    if (possession.player != &player) continue;
    const std::vector<Touch>& touches = possession.touches;
    for (auto touch = std::ranges::lower_bound(touches, span.start, {}, &Touch::time);
         touch != touches.end() && touch->time() <= span.end; ++touch)
      found.push_back(*touch);
  }
  return found;
}

}  // namespace facespan
