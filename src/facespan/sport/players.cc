#include "facespan/sport/players.h"

#include "facespan/body/angles.h"
#include "facespan/sport/median.h"

namespace facespan {
namespace {

Player player_of(const Footage& footage, const BodyTrack& person) {
  constexpr double kSecondsAtOnce = 20;
  constexpr Index kNeighbours = 4;
  std::vector<Posture> measured;
  for (int step = 0; person.span.start + step * kSecondsAtOnce <= person.span.end; ++step) {
    const double start = person.span.start;
    for (const Moment& moment : footage.clip(
             person, {start + step * kSecondsAtOnce, start + (step + 1) * kSecondsAtOnce})) {
      if (moment.frame < std::ssize(footage.scene.frames))
        measured.push_back(Posture::of(moment, footage.scene.frames[moment.frame].viewpoint));
    }
  }
  Player player{&person, measured};
  for (Index i = 0; i < std::ssize(measured); ++i) {
    const std::span near(measured.begin() + std::max<Index>(i - kNeighbours, 0),
                         measured.begin() + std::min(i + kNeighbours + 1, std::ssize(measured)));
    player.postures[i].unit = median_of(near, &Posture::unit);
  }
  return player;
}

}  // namespace

Posture Posture::of(const Moment& moment, const Viewpoint& viewpoint) {
  // Of a grown-up, in a ball's radii. They are seldom both foreshortened.
  constexpr double kTrunk = 4.7;
  constexpr double kLeg = 7.5;
  const Skeleton& body = moment.pose.estimated;
  const auto place = [&](const Point& point) { return viewpoint.in_view(flat(point)); };
  Posture posture{moment.frame,
                  moment.time(),
                  viewpoint.view,
                  place(body.middle(kEar)),
                  place(body.middle(kShoulder)),
                  place(body.middle(kHip))};
  double legs = 0;
  for (const Side side : kSides) {
    posture.arms[side] = place(body.at(side, kShoulder));
    posture.wrists[side] = place(body.at(side, kWrist));
    posture.ankles[side] = place(body.at(side, kAnkle));
    posture.toes[side] = place(body.at(side, kToe));
    const cv::Point2f knee = place(body.at(side, kKnee));
    legs += cv::norm(place(body.at(side, kHip)) - knee) + cv::norm(knee - posture.ankles[side]);
    posture.knee_angle =
        std::fmin(posture.knee_angle, angle_of(moment.pose.estimated_in_space, side, Joint::kKnee));
  }
  posture.unit = std::fmax(cv::norm(posture.shoulders - posture.hips) / kTrunk, legs / 2 / kLeg);
  return posture;
}

double Posture::from_hands(cv::Point2f place) const {
  return std::fmin(cv::norm(place - wrists[0]), cv::norm(place - wrists[1])) / unit;
}

double Posture::from_trunk(cv::Point2f place) const {
  const cv::Point2f spine = shoulders - hips;
  const float along = std::clamp((place - hips).dot(spine) / spine.dot(spine), 0.0F, 1.0F);
  return cv::norm(place - hips - along * spine) / unit;
}

double Posture::distance_to(const Posture& other) const {
  constexpr double kForeshortening = 2.5;
  return std::hypot(hips.x - other.hips.x, kForeshortening * (floor() - other.floor())) /
         std::min(unit, other.unit);
}

std::span<const Posture> Player::during(TimeSpan span) const {
  const auto first = std::ranges::lower_bound(postures, span.start, {}, &Posture::time);
  return {first, std::ranges::upper_bound(first, postures.end(), span.end, {}, &Posture::time)};
}

const Posture* Player::at(double time, double within) const {
  const std::span<const Posture> near = during({time - within, time + within});
  if (near.empty()) return nullptr;
  return &*std::ranges::min_element(near, {},
                                    [&](const Posture& one) { return std::abs(one.time - time); });
}

std::vector<Player> players_in(const Footage& footage) {
  std::vector<Player> players;
  for (const std::vector<BodyTrack>* some : {&footage.people(), &footage.others()}) {
    for (const BodyTrack& person : *some) players.push_back(player_of(footage, person));
  }
  return players;
}

}  // namespace facespan
