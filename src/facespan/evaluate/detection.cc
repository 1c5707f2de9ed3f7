#include "facespan/evaluate/detection.h"

#include "facespan/media/photo_batch.h"

namespace facespan {

DetectionScore::DetectionScore(double least_overlap) : least_overlap_(least_overlap) {
  const bool in_range = least_overlap > 0 && least_overlap <= 1;
  if (!in_range)
    throw InputError("the overlap is {}, but must be above 0 and at most 1", least_overlap);
}

void DetectionScore::add(const BoxedPhoto& truth, std::vector<Face> found) {
  ++photos;
  faces += std::ssize(truth.boxes);
  std::ranges::stable_sort(found, std::greater(), &Face::confidence);
  std::vector<Box> left = truth.boxes;
  for (const Face& face : found) {
    const auto shared = [&](const Box& box) { return overlap(box, face.box); };
    const auto covers = [&](const Box& box) { return shared(box) >= least_overlap_; };
    const auto best = std::ranges::max_element(left, {}, shared);
    const bool right = best != left.end() && covers(*best);
    if (right) left.erase(best);
    if (!right && std::ranges::any_of(truth.ignored, covers)) continue;
    ++(right ? found_faces : false_boxes);
    verdicts_.emplace_back(face.confidence, right);
  }
}

double DetectionScore::precision() const {
  return 1.0 * found_faces / std::max<Index>(found_faces + false_boxes, 1);
}

double DetectionScore::recall() const { return 1.0 * found_faces / std::max<Index>(faces, 1); }

double DetectionScore::average_precision() const {
  auto verdicts = verdicts_;
  std::ranges::sort(verdicts);
  // From the least confident up. Boxes of one confidence pass or fail a threshold together.
  double area = 0;
  double best = 0;
  Index right = found_faces;
  for (std::size_t i = 0; i < verdicts.size(); ++i) {
    if (i == 0 || verdicts[i].first != verdicts[i - 1].first) {
      best = std::max(best, 1.0 * right / (verdicts.size() - i));
    }
    if (!verdicts[i].second) continue;
    area += best / faces;
    --right;
  }
  return area;
}

DetectionScore evaluate_detector(const Detector& detector, std::span<const BoxedPhoto> photos,
                                 double least_overlap) {
  DetectionScore score(least_overlap);
  std::vector<Path> paths(photos.size());
  std::ranges::transform(photos, paths.begin(), &BoxedPhoto::path);
  for_each_photo(
      paths, "Finding faces", [&](Index, const Image& photo) { return detector.find(photo); },
      [&](Index i, const std::vector<Face>& found) { score.add(photos[i], found); },
      [&](const Skipped& skipped) {
        score.add(photos[score.photos], {});
        score.skipped.push_back(skipped);
      });
  return score;
}

}  // namespace facespan
