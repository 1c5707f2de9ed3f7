#include "facespan/gallery/forgotten_places.h"

#include "facespan/gallery/records.h"

namespace facespan {
namespace {

float most_overlap(std::span<const Box> boxes, const Box& box) {
  float most = 0;
  for (const Box& each : boxes) most = std::max(most, overlap(each, box));
  return most;
}

}  // namespace

ForgottenPlaces::ForgottenPlaces(const Gallery& gallery, MediaId media,
                                 std::span<const StoredFace> faces, std::optional<double> time) {
  for (const StoredFace& face : faces) {
    if (face.label.state != FaceState::kNotAFace) present_.push_back(face.face.box);
  }
  for (Sql erased(gallery,
                  "SELECT x, y, width, height FROM erased WHERE media = ?1 AND "
                  "coalesce(start - 0.01 <= ?2 AND ?2 < end, 1)",
                  media, time);
       erased.executeStep();) {
    if (most_overlap(present_, erased.box(0)) < kSameFace) forgotten_.push_back(erased.box(0));
  }
}

bool ForgottenPlaces::hold(const Box& box) const {
  return most_overlap(forgotten_, box) >= std::max(kSameFace, most_overlap(present_, box));
}

}  // namespace facespan
