#include "facespan/sport/ball_paths.h"

#include "facespan/sport/video_speed.h"

namespace facespan {
namespace {

// A chain's evidence is the log of how much likelier than this each of its balls is, less what its
// steps and gaps cost.
constexpr double kEvenConfidence = 0.15;
constexpr double kLeastEvidence = 3;
constexpr double kAnotherBall = 0.5;    // A confidence.
constexpr double kLongestHidden = 0.4;  // Seconds of life.

struct Link {
  BallDetection ball;
  double evidence = 0;  // Of the best chain that ends here.
  Index before = -1;
  cv::Point2f velocity;   // In a second of life.
  bool is_first = false;  // Of its path. The chain then leads on to the end of an earlier one.
};

// Infinite if no ball could do it.
double cost_of_step(const Link& from, const Disc& to, double seconds) {
  const Disc& disc = from.ball.disc;
  const double radius = (disc.radius + to.radius) / 2;
  const double step = cv::norm(to.centre - disc.centre) / radius;
  if (step > 1.5 + kFastestBall * seconds) return INFINITY;
  // It keeps its course, unless it bounces or is caught.
  const double swerve = cv::norm(to.centre - disc.centre - from.velocity * seconds) / radius;
  const double growth = std::abs(std::log(to.radius / disc.radius));
  return 0.5 * std::min(swerve, 0.7 * step + 0.7) + 4 * std::max(growth - 0.1, 0.0) +
         5 * std::max(seconds - 0.07, 0.0);
}

// Gives the link the best of those to come from.
void attach(Link& link, const Scene& scene, std::span<const Link> links, double speed) {
  const int view = scene.frames[link.ball.frame].viewpoint.view;
  for (Index i = std::ssize(links) - 1; i >= 0; --i) {
    const BallDetection& from = links[i].ball;
    const double seconds = (link.ball.time - from.time) * speed;
    if (seconds > kLongestHidden || scene.frames[from.frame].viewpoint.view != view) break;
    if (links[i].evidence <= link.evidence || seconds <= 0) continue;
    const double evidence = links[i].evidence - cost_of_step(links[i], link.ball.disc, seconds);
    if (evidence > link.evidence)
      link = {link.ball, evidence, i, (link.ball.disc.centre - from.disc.centre) / seconds};
  }
  link.evidence += std::log(link.ball.disc.confidence / kEvenConfidence);
}

// The paths of the best chain from `start` through the frames up to `last`, by Viterbi's method. It
// has one ball at a time, and a new path costs `restart`.
std::vector<BallPath> best_chain(const Scene& scene, const Link& start, Index last, double speed,
                                 double restart) {
  std::vector<Link> links{start};
  Index best = 0;
  for (Index frame = start.ball.frame + 1; frame <= last; ++frame) {
    const Index earlier = std::ssize(links);
    for (const Disc& disc : scene.frames[frame].balls) {
      Link link{
          {frame, scene.frames[frame].time, disc}, links[best].evidence - restart, best, {}, true};
      attach(link, scene, std::span(links).first(earlier), speed);
      links.push_back(link);
    }
    for (Index i = earlier; i < std::ssize(links); ++i) {
      if (links[i].evidence > links[best].evidence) best = i;
    }
  }
  std::vector<const Link*> chain;
  for (; best > 0; best = links[best].before) chain.push_back(&links[best]);
  std::vector<BallPath> paths;
  for (const Link* link : chain | std::views::reverse) {
    if (paths.empty() || link->is_first) paths.emplace_back();
    paths.back().push_back(link->ball);
  }
  return paths;
}

bool is_attended(const Disc& ball, double time, std::span<const Player> players) {
  return std::ranges::any_of(players, [&](const Player& player) {
    const Posture* body = player.at(time, 0.3);
    return body && body->is_level_with(ball) && body->from_hands(ball.centre) < 3;
  });
}

// The confidence that a ball has just there at several other times, with nobody to hold it.
float usual_confidence(const Scene& scene, const SceneFrame& frame, const Disc& ball,
                       std::span<const Player> players) {
  std::vector<float> confidences{0, 0, 0};
  for (const double seconds : {-2.0, -1.4, -0.9, -0.6, -0.3, 0.3, 0.6, 0.9, 1.4, 2.0}) {
    const SceneFrame& other = scene.frames[scene.frame_from(frame.time + seconds)];
    const auto same = std::ranges::find_if(other.balls, [&](const Disc& disc) {
      return cv::norm(disc.centre - ball.centre) < 0.7 * ball.radius;
    });
    if (std::abs(other.time - frame.time - seconds) < 0.15 &&
        other.viewpoint.view == frame.viewpoint.view && same != other.balls.end() &&
        !is_attended(ball, other.time, players))
      confidences.push_back(same->confidence);
  }
  std::ranges::sort(confidences, std::greater());
  return confidences[2];
}

// Its hue and saturation, and less strictly its brightness, in steps by which one ball varies.
cv::Point3f look_of(const Disc& ball) {
  const auto [red, green, blue] = ball.colour;
  const float sum = red + green + blue + 30;  // Dark pixels are mostly noise.
  return {(red - green) / sum / 0.04F, (green - blue) / sum / 0.04F, std::log(sum) / 0.4F};
}

}  // namespace

float credit_on(const Posture& body, const Disc& ball) {
  const auto is_on = [&](cv::Point2f part, double reach) {
    return cv::norm(ball.centre - part) < reach * body.unit;
  };
  if (is_on(body.head, 0.95)) return 0.25F;
  for (const Side side : kSides) {
    if (is_on(body.arms[side], 1.1)) return 0.25F;
    if (is_on((body.ankles[side] + body.toes[side]) / 2, 1)) return 0.35F;
  }
  // A hand is round too, but smaller, and a back larger.
  if (body.from_trunk(ball.centre) < 1.5 && ball.radius > 1.35 * body.unit) return 0.3F;
  return body.from_hands(ball.centre) < 1.3 && ball.radius < 0.62 * body.unit ? 0.35F : 1;
}

Scene without_lookalikes(Scene scene, std::span<const Player> players) {
  constexpr float kLeastKept = 0.07F;
  const Scene seen = scene;
  for (SceneFrame& frame : scene.frames) {
    for (Disc& ball : frame.balls)
      ball.confidence -= 1.2F * usual_confidence(seen, frame, ball, players);
    for (const Player& player : players) {
      const Posture* body = player.at(frame.time, 0.04);
      for (Disc& ball : frame.balls) ball.confidence *= body ? credit_on(*body, ball) : 1;
    }
    std::erase_if(frame.balls, [](const Disc& ball) { return ball.confidence < kLeastKept; });
  }
  return scene;
}

Scene with_learnt_ball(Scene scene, std::span<const Flight> flights) {
  constexpr std::size_t kLeastSightings = 8;
  constexpr std::size_t kMostSightings = 100;
  std::vector<cv::Point3f> looks;
  for (const Flight& flight : flights) {
    for (const BallDetection& ball : flight.detections()) {
      if (shows_gravity(flight) && ball.disc.confidence > 0.5) looks.push_back(look_of(ball.disc));
    }
  }
  if (looks.size() < kLeastSightings) return scene;
  const std::size_t stride = 1 + looks.size() / kMostSightings;
  std::vector<double> distances;
  for (SceneFrame& frame : scene.frames) {
    for (Disc& ball : frame.balls) {
      distances.clear();
      for (std::size_t i = 0; i < looks.size(); i += stride)
        distances.push_back(cv::norm(look_of(ball) - looks[i]));
      // The light differs across a court, so it need only be like some of them.
      const auto near = distances.begin() + std::ssize(distances) / 8;
      std::ranges::nth_element(distances, near);
      ball.confidence *= 0.4 + 0.6 * std::exp(-*near * *near / 4);
    }
  }
  return scene;
}

std::vector<BallPath> find_paths(Scene scene, double speed) {
  constexpr int kMostBalls = 3;
  std::vector<BallPath> paths;
  for (int round = 0; round < kMostBalls; ++round) {
    for (BallPath& path : best_chain(scene, {{-1, -kLongestHidden / speed - 1}},
                                     std::ssize(scene.frames) - 1, speed, kLeastEvidence)) {
      for (const BallDetection& ball : path) {
        std::erase_if(scene.frames[ball.frame].balls,
                      [&](const Disc& disc) { return disc.centre == ball.disc.centre; });
      }
      paths.push_back(std::move(path));
    }
    // Most videos have one ball, so another takes better evidence.
    for (SceneFrame& frame : scene.frames)
      std::erase_if(frame.balls, [](const Disc& ball) { return ball.confidence < kAnotherBall; });
  }
  return paths;
}

BallPath path_after(const Scene& scene, std::span<const BallDetection> way, double seconds,
                    double speed) {
  const BallDetection& last = way.back();
  const BallDetection& before = way[way.size() - std::min<std::size_t>(way.size(), 2)];
  const Link start{
      last, 0, -1,
      (last.disc.centre - before.disc.centre) / std::max((last.time - before.time) * speed, 1e-6)};
  const std::vector<BallPath> paths =
      best_chain(scene, start, scene.frame_from(last.time + seconds / speed), speed, INFINITY);
  return paths.empty() ? BallPath() : paths.front();
}

}  // namespace facespan
