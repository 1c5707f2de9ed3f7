#include "facespan/sport/action_features.h"

#include "facespan/body/angles.h"
#include "facespan/sport/ball_cues.h"

namespace facespan {
namespace {

constexpr std::array kLimbs{kElbow, kWrist, kKnee, kAnkle};

Point unit(const Point& vector) { return vector / cv::norm(vector); }

// Directions that turn with the trunk.
struct BodyAxes {
  explicit BodyAxes(const Skeleton& body) : up(unit(body.middle(kShoulder) - body.middle(kHip))) {
    const Point across = body.at(kLeftSide, kShoulder) - body.at(kRightSide, kShoulder) +
                         body.at(kLeftSide, kHip) - body.at(kRightSide, kHip);
    left = unit(across - up * up.dot(across));
    forward = left.cross(up);
  }

  Point up, left, forward;
};

// The mean length of the trunk, the thighs and the shins, which between them are never all
// foreshortened.
double size_of(const Skeleton& body) {
  double sum = 0;
  int count = 0;
  for (const Side side : kSides) {
    for (const auto& [from, to] : {std::pair(kShoulder, kHip), {kHip, kKnee}, {kKnee, kAnkle}}) {
      const double length = cv::norm(body.at(side, from) - body.at(side, to));
      if (std::isnan(length)) continue;
      sum += length;
      ++count;
    }
  }
  return sum / count;
}

std::vector<double> quantities_of(const Pose& pose, bool sides) {
  const Skeleton& flat_body = pose.estimated;
  const Skeleton& body = pose.estimated_in_space;
  const double flat_size = size_of(flat_body);
  const double size = size_of(body);
  const BodyAxes axes(body);

  std::vector<double> all{
      axes.up.y, (flat_body.points[Skeleton::kNose] - flat_body.middle(kHip)).y / flat_size};
  const auto add_pair = [&](const auto& quantity) {
    all.insert(all.end(), {quantity(kLeftSide), quantity(kRightSide)});
    if (!sides && all.end()[-2] > all.back()) std::swap(all.end()[-2], all.back());
  };
  for (const Keypoint limb : kLimbs) {
    const auto place = [&](Side side) { return (body.at(side, limb) - body.middle(kHip)) / size; };
    add_pair([&](Side side) {
      return (flat_body.at(side, limb) - flat_body.middle(kHip)).y / flat_size;
    });
    add_pair([&](Side side) { return place(side).dot(axes.forward); });
    add_pair(
        [&](Side side) { return place(side).dot(side == kLeftSide ? axes.left : -axes.left); });
    all.push_back(cv::norm(place(kLeftSide) - place(kRightSide)));
  }
  for (const Joint joint : {Joint::kKnee, Joint::kHip, Joint::kElbow, Joint::kShoulder}) {
    for (const Skeleton* view : {&flat_body, &body}) {
      add_pair([&](Side side) { return angle_of(*view, side, joint) / 180; });
    }
  }
  return all;
}

// The least, the greatest and the slope of the straight line, through the values that are there.
Eigen::Vector3f summary_of(const Eigen::ArrayXd& all_times, const Eigen::ArrayXd& all_values) {
  std::vector<Index> known;
  for (Index i = 0; i < all_values.size(); ++i) {
    if (std::isfinite(all_values(i))) known.push_back(i);
  }
  if (known.empty()) return Eigen::Vector3f::Constant(NAN);
  const Eigen::ArrayXd values = all_values(known);
  const Eigen::ArrayXd times = all_times(known) - all_times(known).mean();
  const double slope = known.size() > 1 ? (times * values).sum() / times.square().sum() : 0;
  return Eigen::Vector3d(values.minCoeff(), values.maxCoeff(), slope).cast<float>();
}

// The summaries of each of a moment's quantities.
template <class Quantities>
Vector summaries_of(ClipView clip, Quantities quantities_at) {
  Eigen::ArrayXd times(clip.size());
  Eigen::ArrayXXd series;  // A row for each moment.
  for (Index i = 0; i < times.size(); ++i) {
    const auto quantities = std::invoke(quantities_at, clip[i]);
    series.resize(times.size(), std::ssize(quantities));
    std::ranges::copy(quantities, series.row(i).begin());
    times(i) = clip[i].time();
  }
  Vector features(3 * series.cols());
  for (Index i = 0; i < series.cols(); ++i)
    features.segment<3>(3 * i) = summary_of(times, series.col(i));
  return features;
}

}  // namespace

Vector pose_features(ClipView clip, bool sides) {
  return summaries_of(clip,
                      [&](const Moment& moment) { return quantities_of(moment.pose, sides); });
}

std::optional<Vector> ball_features(ClipView clip) {
  if (clip.front().ball_cues.empty()) return std::nullopt;
  return summaries_of(
      clip, [](const Moment& moment) { return std::span(moment.ball_cues).first(kBallCues); });
}

std::optional<Vector> motion_features(ClipView clip) {
  std::optional<Vector> mean;
  float count = 0;
  for (const Moment& moment : clip) {
    if (moment.motion.empty()) continue;
    const Vector motion = Vector::Map(moment.motion.data(), std::ssize(moment.motion));
    mean = (mean.value_or(motion) * count + motion) / (count + 1);
    ++count;
  }
  return mean;
}

}  // namespace facespan
