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

std::vector<Face> cut_and_sorted(std::vector<Face> faces, cv::Size photo) {
  for (Face& face : faces) face.box &= Box({0, 0}, photo);
  std::erase_if(faces, [](const Face& face) { return face.box.empty(); });
  std::ranges::sort(faces, {}, [](const Face& face) { return std::pair(face.box.x, face.box.y); });
  return faces;
}

std::vector<Face> post_process(std::vector<Face> faces, const Image& photo) {
  faces = cut_and_sorted(std::move(faces), photo.size());
  for (Face& face : faces) face.quality = measure_quality(photo, face);
  return faces;
}

Face scaled_and_shifted(Face face, float scale, cv::Point2f shift = {}) {
  const cv::Point2f middle(0.5F, 0.5F);  // Of a pixel, from which a landmark is counted.
  face.box = Box(face.box.tl() * scale + shift, face.box.size() * scale);
  for (cv::Point2f& point : face.landmarks) point = (point + middle) * scale + shift - middle;
  return face;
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
  return wanted(post_process(search_any_way_up(photo, plan_for(Picture::kPhoto)), photo));
}

std::vector<FaceView> Detector::find_in_reduced(const ReducedPhoto& photo) const {
  std::vector<FaceView> views;
  if (photo.reduction == 1) {
    for (const Face& face : find(photo.image)) views.push_back({face, photo.image, face});
    return views;
  }
  SearchPlan plan = plan_for(Picture::kPhoto);
  plan.reduction = photo.reduction;
  const auto scale = static_cast<float>(photo.reduction);
  std::vector<Face> faces = search_any_way_up(photo.image, plan);
  for (Face& face : faces) face = scaled_and_shifted(face, scale);
  faces = wanted(cut_and_sorted(std::move(faces), photo.size));

  // One part holds all the small faces, as the file is gone through from its start for each part.
  const auto is_small = [&](const Face& face) { return size_of(face) < scale * kLeastReducedFace; };
  cv::Rect around;
  for (const Face& face : faces) {
    const cv::Point2f margin(size_of(face), size_of(face));
    if (is_small(face)) around |= cv::Rect(Box(face.box.tl() - margin, face.box.br() + margin));
  }
  around &= cv::Rect({0, 0}, photo.size);
  const Image part = around.empty() ? Image() : photo.part(around);

  views.resize(faces.size());
  parallel_for(std::ssize(faces), [&](Index i) {
    auto& [face, image, seen] = views[i];
    face = faces[i];
    if (is_small(face)) {
      image = part;
      seen = refined(part, scaled_and_shifted(face, 1, -around.tl()));
      face.landmarks = scaled_and_shifted(seen, 1, around.tl()).landmarks;
    } else {
      image = photo.image;
      seen = scaled_and_shifted(face, 1 / scale);
    }
    face.quality = measure_quality(image, seen, is_small(face) ? 1 : photo.reduction);
  });
  return views;
}

std::vector<Face> Detector::find_in_frame(const Image& frame) const {
  return wanted(post_process(search(frame, plan_for(Picture::kFrame)), frame));
}

SearchPlan Detector::plan_for(Picture picture) const {
  SearchPlan plan{.picture = picture, .least_face = options_.min_size};
  // A higher bar is applied afterwards, so that it does not move the faces that pass it.
  if (const auto asked = static_cast<float>(options_.min_confidence); asked > 0)
    plan.least_confidence = [asked](float) { return std::min(asked, kUsualConfidence); };
  return plan;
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

std::vector<Face> Detector::search_any_way_up(const Image& photo, const SearchPlan& plan) const {
  constexpr int kCloseUpSide = 128;
  std::vector<Face> upright = search(photo, plan);
  const std::optional<Righting> rule = righting();
  if (rule && upright.empty() && plan.reduction == 1) {
    const Image tones = descreened(photo);
    for (const Face& face : search(tones, {})) {
      if (face.confidence >= rule->likely)
        upright.push_back(scaled_and_shifted(face, 1.0F * photo.cols / tones.cols));
    }
  }
  const Face best = surest(upright);
  if (!rule || best.confidence >= rule->sure) return upright;

  // The turns are tried on little: one face if there is one, or else a small copy of the photo.
  const cv::Rect around = surroundings(best.box, photo);
  const int turns = best_turns(
      best.confidence >= rule->likely && !around.empty()
          ? quickly_fitted_within(photo(around), kCloseUpSide)
          : quickly_fitted_within(photo, std::min(rule->side, std::max(photo.cols, photo.rows))));
  if (turns == 0) return upright;

  std::vector<Face> turned = search(quarter_turned(photo, turns), plan);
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

}  // namespace facespan
