#include "facespan/face/detect/high_recall.h"

#include <numbers>

#include "facespan/core/parallel.h"
#include "facespan/face/describe/quality.h"
#include "facespan/face/detect/levels.h"
#include "facespan/face/detect/quarter_turns.h"

namespace facespan {
namespace {

// What deserves a closer look. Small faces get low confidences.
float least_confidence(float share, float most) {
  return std::clamp(0.4F + 0.15F * std::log2(8 * share), 0.15F, most);
}

// A find, with the picture in which it lies upright and bright.
struct Find {
  Face face;  // In the photo.
  std::function<float()> look_closer;
};

// The finds of one face, in several searches, as one.
std::vector<Find> merged(std::vector<Find> finds) {
  std::ranges::stable_sort(finds, std::greater(),
                           [](const Find& one) { return one.face.confidence; });
  std::vector<Find> faces;
  while (!finds.empty()) {
    const Find best = finds.front();
    cv::Vec4f sum;
    float weight = 0;
    std::erase_if(finds, [&](const Find& one) {
      const Box& box = one.face.box;
      if (overlap(box, best.face.box) < 0.4F) return false;
      sum += one.face.confidence * cv::Vec4f(box.x, box.y, box.width, box.height);
      weight += one.face.confidence;
      return true;
    });
    sum /= weight;
    faces.push_back({{{sum[0], sum[1], sum[2], sum[3]}, best.face.confidence}, best.look_closer});
  }
  return faces;
}

}  // namespace

float closer_look(const Image& photo, const Box& box, const Detector& detector) {
  if (!detector.finds_landmarks()) return 1;
  constexpr int kView = 128;
  const SearchPlan plan{.needs_landmarks = false, .least_confidence = [](float) { return 0.1F; }};
  const float size = std::max(box.width, box.height);
  float sum = 0;
  // At two sizes, and once mirrored. What only chanced to look like a face seldom does so again.
  for (const bool is_second : {false, true}) {
    const float scale =
        (is_second ? std::clamp(3 * size, 36.0F, 80.0F) : std::clamp(2 * size, 24.0F, 56.0F)) /
        size;
    const int reach = cvCeil(kView / scale / 2);
    const cv::Point middle = (box.tl() + box.br()) / 2;
    const cv::Rect square(middle.x - reach, middle.y - reach, 2 * reach, 2 * reach);
    const cv::Rect seen = square & cv::Rect({0, 0}, photo.size());
    const double zoom = 1.0 * kView / square.width;
    const cv::Rect place =
        cv::Rect((seen.tl() - square.tl()) * zoom, (seen.br() - square.tl()) * zoom) &
        cv::Rect(0, 0, kView, kView);
    if (seen.empty() || place.empty()) continue;
    Image view(kView, kView, photo.type(), cv::Scalar::all(128));
    resized(photo(seen), place.size()).copyTo(view(place));
    const cv::Size2f sides = box.size() * static_cast<float>(zoom);
    const Box expected({(kView - sides.width) / 2, (kView - sides.height) / 2}, sides);
    float best = 0;
    for (const Face& face : detector.search(is_second ? mirrored(view) : view, plan)) {
      if (overlap(face.box, expected) > 0.3F) best = std::max(best, face.confidence);
    }
    sum += best;
  }
  return sum / 2;
}

// A small patch that is blurred for nothing does little harm. The numbers were chosen on the first
// half of the photos of bench/blur_coverage.py.
float confidence_to_hide(float share) {
  return std::min(0.45F + 0.15F * std::log2(8 * share), 0.6F);
}

std::vector<Face> high_recall_search(const Image& photo, const Detector& detector, Picture picture,
                                     const std::function<bool(const Box&)>& is_known) {
  const SearchPlan usual{.picture = picture, .exhaustive = true, .needs_landmarks = false};
  SearchPlan closest = usual;
  closest.magnification = 2;
  closest.least_confidence = [](float share) { return least_confidence(share, 0.4F); };
  closest.lenient = true;
  SearchPlan second_look = usual;  // For what the others miss, so it may be coarser and stricter.
  second_look.magnification = std::numbers::sqrt2;
  second_look.least_confidence = [](float share) {
    return least_confidence(share, kUsualConfidence);
  };

  // Each makes a view of the photo, searches it, and says where a face of that lies in the photo.
  std::vector<std::function<std::vector<Find>()>> searches;
  const auto add = [&](const std::function<Image()>& make_view, const SearchPlan& plan,
                       const std::function<Face(Face)>& back = std::identity()) {
    searches.emplace_back([=, &detector] {
      const Image view = make_view();
      std::vector<Find> finds;
      for (const Face& face : detector.search(view, plan)) {
        // Only its surroundings are kept, as a photo may be too large for all its views at once.
        const float reach = 2 * size_of(face) + 32;
        const cv::Rect around = cv::Rect(Box(face.box.tl() - cv::Point2f(reach, reach),
                                             face.box.br() + cv::Point2f(reach, reach))) &
                                cv::Rect({0, 0}, view.size());
        if (around.empty()) continue;
        const float scale = std::min(1.0F, 100 / size_of(face));
        const Image part = quickly_fitted_within(
                               view(around), cvCeil(std::max(around.width, around.height) * scale))
                               .clone();
        const Box box((face.box.tl() - cv::Point2f(around.tl())) * scale, face.box.size() * scale);
        finds.push_back(
            {back(face), [part, box, &detector] { return closer_look(part, box, detector); }});
      }
      return finds;
    });
  };
  const auto search_every_way = [&](const Image& image) {
    add([=] { return image; }, closest);
    for (const int turns : {1, 2, 3})
      add([=] { return quarter_turned(image, turns); }, usual,
          [=](const Face& face) { return turned_back(face, turns, image.size()); });
  };
  search_every_way(photo);
  // Whoever gets a copy can brighten it, and would then see the faces in its shadows.
  if (is_dark(photo)) search_every_way(brightened(photo));
  add([&] { return mirrored(evenly_lit(photo)); }, second_look,
      [&](Face face) {
        face.box.x = photo.cols - face.box.br().x;
        return face;
      });
  if (picture == Picture::kPhoto) {
    add([&] { return descreened(photo); }, usual,
        [](Face face) {
          face.box = Box(face.box.tl() * 3, face.box.size() * 3.0F);
          return face;
        });
  }

  // Side by side for a frame. A photo may be too large for several copies at once.
  std::vector<std::vector<Find>> found(searches.size());
  const Index shares = picture == Picture::kFrame ? std::ssize(searches) : 1;
  parallel_for(shares, [&](Index share) {
    for (Index i = share; i < std::ssize(searches); i += shares) found[i] = searches[i]();
  });
  const auto all = found | std::views::join;
  std::vector<Find> finds = merged({all.begin(), all.end()});
  std::erase_if(finds, [&](const Find& one) { return is_known(one.face.box); });

  std::vector<Face> faces(finds.size());
  parallel_for(std::ssize(finds), [&](Index i) {
    faces[i] = finds[i].face;
    faces[i].confidence = (faces[i].confidence + finds[i].look_closer()) / 2;
  });
  return faces;
}

}  // namespace facespan
