#include "facespan/face/detect/detector.h"

#include "facespan/core/error.h"
#include "facespan/core/parallel.h"
#include "facespan/face/describe/quality.h"
#include "facespan/face/detect/cascade.h"
#include "facespan/face/detect/levels.h"
#include "facespan/face/detect/quarter_turns.h"

namespace facespan {
namespace {

// The part of the photo with a box in its middle, and half as much again on each side.
cv::Rect surroundings(const Box& box, const Image& photo) {
  const cv::Point2f margin(box.width / 2, box.height / 2);
  return cv::Rect(Box(box.tl() - margin, box.br() + margin)) & cv::Rect({0, 0}, photo.size());
}

std::vector<Face> post_process(std::vector<Face> faces, const Image& photo) {
  for (Face& face : faces) face.box &= Box({0, 0}, photo.size());
  std::erase_if(faces, [](const Face& face) { return face.box.empty(); });
  for (Face& face : faces) face.quality = measure_quality(photo, face);
  std::ranges::sort(faces, {}, [](const Face& face) { return std::pair(face.box.x, face.box.y); });
  return faces;
}

// The sum of the faces' odds, so that a sure face outweighs a few doubtful ones, but not a crowd.
float evidence(std::span<const Face> faces) {
  float sum = 0;
  for (const Face& face : faces) sum += face.confidence / (1 - face.confidence);
  return sum;
}

// Most photos are upright, so a turn must do clearly better.
bool outweighs(std::span<const Face> turned, std::span<const Face> upright) {
  return evidence(turned) > 1.15F * evidence(upright);
}

Face surest(std::span<const Face> faces) {
  return faces.empty() ? Face() : std::ranges::max(faces, {}, &Face::confidence);
}

}  // namespace

Detector::Detector(const SearchOptions& options) : options_(options) { options.validate(); }

std::vector<Face> Detector::find(const Image& photo) const {
  return wanted(post_process(search_any_way_up(photo, {Purpose::kWanted}), photo));
}

std::vector<Face> Detector::find_in_frame(const Image& frame) const {
  return wanted(post_process(search(frame, {Purpose::kWanted, Picture::kFrame}), frame));
}

std::vector<Face> Detector::wanted(std::vector<Face> faces) const {
  std::erase_if(faces, [&](const Face& face) {
    const int size = whole_size_of(face);
    return size < options_.min_size || (options_.max_size > 0 && size > options_.max_size) ||
           face.confidence < options_.min_confidence;
  });
  while (options_.count > 0 && std::ssize(faces) > options_.count) {
    faces.erase(std::ranges::min_element(faces, {}, &Face::confidence));
  }
  return faces;
}

Face Detector::face_in(const Image& photo, const Box& box) const {
  const cv::Rect around = surroundings(box, photo);
  Face best{.box = box, .confidence = 1, .landmarks = cascade_landmarks(box)};
  if (around.empty()) return best;
  const cv::Point2f corner = around.tl();
  float best_overlap = 0.2F;  // People draw boxes around the whole head, too.
  for (const Face& face : search_any_way_up(photo(around).clone(), {})) {
    const float shared = overlap(face.box + corner, box);
    if (shared <= best_overlap) continue;
    best_overlap = shared;
    std::ranges::transform(face.landmarks, best.landmarks.begin(),
                           [&](cv::Point2f point) { return point + corner; });
  }
  best.quality = measure_quality(photo, best);
  return best;
}

std::vector<Face> Detector::find_all(const Image& photo) const {
  return post_process(search_any_way_up(photo, {}), photo);
}

std::vector<Face> Detector::search_any_way_up(const Image& photo, Search kind) const {
  constexpr int kCloseUpSide = 128;
  std::vector<Face> upright = search(photo, kind);
  const std::optional<Righting> rule = righting();
  const Face best = surest(upright);
  if (!rule || best.confidence >= rule->sure) return upright;

  // The turns are tried on little: one face if there is one, or else a small copy of the photo.
  const cv::Rect around = surroundings(best.box, photo);
  const int turns = best_turns(
      best.confidence >= rule->likely && !around.empty()
          ? quickly_fitted_within(photo(around), kCloseUpSide)
          : quickly_fitted_within(photo, std::min(rule->side, std::max(photo.cols, photo.rows))));
  if (turns == 0) return upright;

  std::vector<Face> turned = search(quarter_turned(photo, turns), kind);
  if (surest(turned).confidence < rule->likely || !outweighs(turned, upright)) return upright;
  for (Face& face : turned) face = turned_back(face, turns, photo.size());
  return turned;
}

int Detector::best_turns(const Image& sample) const {
  int best = 0;
  std::vector<Face> most;
  for (const int turns : {1, 2, 3}) {
    std::vector<Face> faces = search(quarter_turned(sample, turns), {});
    if (evidence(faces) <= evidence(most)) continue;
    best = turns;
    most = std::move(faces);
  }
  return best > 0 && outweighs(most, search(sample, {})) ? best : 0;
}

std::vector<Box> Detector::find_generously(const Image& photo, Picture picture) const {
  std::vector<std::function<std::vector<Face>()>> searches;
  const auto search_every_way = [&](const Image& image) {
    for (const Purpose purpose : {Purpose::kHiding, Purpose::kGenerous})
      searches.emplace_back([=, this] { return search(image, {purpose, picture}); });
    for (const int turns : {1, 2, 3}) {
      searches.emplace_back([=, this] {
        std::vector<Face> faces = search(quarter_turned(image, turns), {Purpose::kHiding, picture});
        for (Face& face : faces) face = turned_back(face, turns, image.size());
        return faces;
      });
    }
  };
  search_every_way(photo);

  // Whoever gets a copy can brighten it, and would then see the faces in its shadows.
  if (is_dark(photo)) search_every_way(brightened(photo));
  searches.emplace_back([&] {
    std::vector<Face> faces = search(mirrored(evenly_lit(photo)), {Purpose::kSecondLook, picture});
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
