#include "facespan/body/outputs.h"
#include "facespan/sport/action_features.h"
#include "facespan/sport/ball_paths.h"

namespace facespan {
namespace {

using Holds = Eigen::Array<float, 7, 1>;

// The likeliest ball of a moment. Lengths are in its radii.
struct Grip {
  float sureness = 0;    // From 0 to 1.
  Eigen::Array2f place;  // Aside from the hips, and above them.
  Holds holds;           // Each is zero where there is no ball.
};

// A clip is too short to learn its ball from, so this goes by the colour of most.
float credit_for_colour(const Disc& ball) {
  const auto [red, green, blue] = ball.colour;
  return 0.15F + 0.85F * sigmoid(((red - green) / (red + green + blue + 30) - 0.1F) / 0.03F);
}

// With the confidence that each is this body's ball.
std::vector<Disc> balls_of(const Moment& moment) {
  const Posture body = Posture::of(moment, {});
  std::vector<Disc> balls = moment.balls.value_or(std::vector<Disc>());
  for (Disc& ball : balls) {
    const float misfit = std::log(ball.radius / body.unit) / 0.7F;
    ball.confidence *= std::exp(-misfit * misfit) * credit_on(body, ball) * credit_for_colour(ball);
  }
  return balls;
}

// A look-alike seldom lasts, so a ball is surer if the frame before or after has one near it.
Disc likeliest_ball(ClipView clip, std::size_t at) {
  std::vector<Disc> neighbours;
  for (const std::size_t other : {at - 1, at + 1}) {
    if (other < clip.size())
      std::ranges::copy(balls_of(clip[other]), std::back_inserter(neighbours));
  }
  Disc likeliest{.confidence = 0};
  for (Disc ball : balls_of(clip[at])) {
    float support = clip.size() == 1 ? ball.confidence : 0;
    for (const Disc& other : neighbours) {
      const float apart = cv::norm(other.centre - ball.centre) / (3 * ball.radius);
      support = std::max(support, other.confidence * std::exp(-apart * apart));
    }
    ball.confidence = std::sqrt(ball.confidence * std::lerp(ball.confidence, support, 0.65F));
    if (ball.confidence > likeliest.confidence) likeliest = ball;
  }
  return likeliest;
}

Grip grip_on(const Disc& disc, const Posture& body) {
  const cv::Point2f ball = disc.confidence > 0 ? disc.centre : body.hips;
  const auto in_hand = [&](Side side) -> float {
    return std::exp(-std::pow(cv::norm(ball - body.wrists[side]) / (3 * body.unit), 2));
  };
  const auto [in_both, in_one] = std::minmax({in_hand(kLeftSide), in_hand(kRightSide)});
  const float aside = std::abs(ball.x - body.hips.x) / body.unit;
  const float above = (body.hips.y - ball.y) / body.unit;
  const float low = sigmoid(-above / 0.8F);
  const float high = sigmoid((above - 5) / 0.8F);
  const float sureness = sigmoid((disc.confidence - 0.17F) / 0.06F);
  return {
      sureness,
      {aside, above},
      sureness * Holds{1, in_one, in_both, low, 1 - low - high, high, std::min(aside, 8.0F) / 4}};
}

}  // namespace

std::optional<Vector> possession_features(ClipView clip) {
  if (!std::ranges::all_of(clip, [](const Moment& moment) { return moment.balls.has_value(); }))
    return std::nullopt;
  const float count = clip.size();
  Holds early = Holds::Zero();
  Holds late = Holds::Zero();
  Holds greatest = Holds::Zero();
  Eigen::Array4f speeds = Eigen::Array4f::Zero();  // Outwards, up, inwards and down.
  Grip before;
  for (std::size_t i = 0; i < clip.size(); ++i) {
    const Grip grip = grip_on(likeliest_ball(clip, i), Posture::of(clip[i], {}));
    const float share = count > 1 ? i / (count - 1) : 0.5F;
    early += grip.holds * (1 - share) * 2 / count;
    late += grip.holds * share * 2 / count;
    greatest = greatest.max(grip.holds);
    if (i > 0) {
      const Eigen::Array2f rate =
          (grip.place - before.place) / (clip[i].time() - clip[i - 1].time());
      if (rate.matrix().norm() < kFastestBall)
        speeds += grip.sureness * before.sureness / (count - 1) *
                  Eigen::Array4f(rate[0], rate[1], -rate[0], -rate[1]).max(0);
    }
    before = grip;
  }
  Eigen::ArrayXf features(25);
  features << early, late, speeds.sqrt(), greatest.head<6>(), std::max(early[0] - late[0], 0.0F);
  return Vector::Map(features.data(), features.size());
}

}  // namespace facespan
