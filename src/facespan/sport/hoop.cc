#include "facespan/sport/hoop.h"

namespace facespan {
namespace {

constexpr float kRimFlatness = 0.3F;  // Its height over its width, from a court.

// The detections of one rim. Those nearer in time say more of its place, as the view drifts under a
// camera that is carried about.
struct RimVotes {
  cv::Vec3d places;  // x, y and the radius.
  double weights = 0;
  double confidences = 0;

  Hoop hoop() const {
    const cv::Vec3f mean = places / weights;
    return {{mean[0], mean[1]}, mean[2]};
  }
};

}  // namespace

Hoop Hoop::in(const Box& box, const Viewpoint& viewpoint) {
  const cv::Point2f size(box.width, std::min(box.height, 1.3F * kRimFlatness * box.width));
  return {viewpoint.in_view(box.tl() + size / 2), box.width / 2 / viewpoint.zoom()};
}

Box Hoop::box(const Viewpoint& viewpoint) const {
  const cv::Point2f half = cv::Point2f(radius, kRimFlatness * radius) * viewpoint.zoom();
  return {viewpoint.in_frame(centre) - half, viewpoint.in_frame(centre) + half};
}

std::vector<Hoop> hoops_at(const Scene& scene, Index frame) {
  constexpr double kSeconds = 1.5;
  constexpr double kLeastRimConfidence = 0.1;
  const SceneFrame& now = scene.frames[frame];
  std::vector<const SceneFrame*> near;
  for (Index i = scene.frame_from(now.time - kSeconds); i <= scene.frame_from(now.time + kSeconds);
       ++i) {
    if (scene.frames[i].viewpoint.view == now.viewpoint.view && !scene.frames[i].is_skipped)
      near.push_back(&scene.frames[i]);
  }
  std::vector<RimVotes> all;
  for (const SceneFrame* other : near) {
    for (const Disc& rim : other->rims) {
      auto votes = std::ranges::find_if(all, [&](const RimVotes& one) {
        const Hoop known = one.hoop();
        return cv::norm(known.centre - rim.centre) < 0.7 * std::min(known.radius, rim.radius);
      });
      if (votes == all.end()) votes = all.emplace(all.end());
      const double weight =
          rim.confidence * rim.confidence * std::exp(-2 * std::abs(other->time - now.time));
      votes->places += weight * cv::Vec3d(rim.centre.x, rim.centre.y, rim.radius);
      votes->weights += weight;
      votes->confidences += rim.confidence;
    }
  }
  std::vector<Hoop> hoops;
  for (const RimVotes& votes : all) {
    Hoop hoop = votes.hoop();
    const auto shown = std::ranges::count_if(near, [&](const SceneFrame* other) {
      return Box({}, cv::Size2f(scene.size)).contains(other->viewpoint.in_frame(hoop.centre));
    });
    hoop.confidence = votes.confidences / std::max<double>(shown, near.size() / 3.0);
    if (hoop.confidence >= kLeastRimConfidence) hoops.push_back(hoop);
  }
  std::ranges::stable_sort(hoops, std::greater(), &Hoop::confidence);
  return hoops;
}

}  // namespace facespan
