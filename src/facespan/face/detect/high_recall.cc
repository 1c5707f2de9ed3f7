#include "facespan/face/detect/high_recall.h"

#include <numbers>

#include "facespan/core/parallel.h"
#include "facespan/face/detect/levels.h"
#include "facespan/face/detect/quarter_turns.h"

namespace facespan {
namespace {

// A small patch that is blurred for nothing does little harm, and small faces get low confidences.
// The numbers were chosen on the first half of the photos of bench/blur_coverage.py.
float least_confidence_to_hide(float share, float most) {
  return std::clamp(0.4F + 0.15F * std::log2(8 * share), 0.15F, most);
}

}  // namespace

std::vector<Box> high_recall_search(const Image& photo, const Detector& detector, Picture picture) {
  const SearchPlan usual{.picture = picture, .exhaustive = true, .needs_landmarks = false};
  SearchPlan closest = usual;
  closest.magnification = 2;
  closest.least_confidence = [](float share) { return least_confidence_to_hide(share, 0.4F); };
  closest.lenient = true;
  SearchPlan second_look = usual;  // For what the others miss, so it may be coarser and stricter.
  second_look.magnification = std::numbers::sqrt2;
  second_look.least_confidence = [](float share) {
    return least_confidence_to_hide(share, kUsualConfidence);
  };

  std::vector<std::function<std::vector<Face>()>> searches;
  const auto search_every_way = [&](const Image& image) {
    searches.emplace_back([&, image] { return detector.search(image, usual); });
    searches.emplace_back([&, image] { return detector.search(image, closest); });
    for (const int turns : {1, 2, 3}) {
      searches.emplace_back([&, image, turns] {
        std::vector<Face> faces = detector.search(quarter_turned(image, turns), usual);
        for (Face& face : faces) face = turned_back(face, turns, image.size());
        return faces;
      });
    }
  };
  search_every_way(photo);

  // Whoever gets a copy can brighten it, and would then see the faces in its shadows.
  if (is_dark(photo)) search_every_way(brightened(photo));
  searches.emplace_back([&] {
    std::vector<Face> faces = detector.search(mirrored(evenly_lit(photo)), second_look);
    for (Face& face : faces) face.box.x = photo.cols - face.box.br().x;
    return faces;
  });

  // Side by side for a frame. A photo may be too large for several copies at once.
  std::vector<std::vector<Face>> found(searches.size());
  const Index shares = picture == Picture::kFrame ? std::ssize(searches) : 1;
  parallel_for(shares, [&](Index share) {
    for (Index i = share; i < std::ssize(searches); i += shares) found[i] = searches[i]();
  });
  std::vector<Box> boxes;
  for (const Face& face : found | std::views::join) boxes.push_back(face.box);
  return boxes;
}

}  // namespace facespan
