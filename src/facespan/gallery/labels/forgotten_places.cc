#include "facespan/gallery/labels/forgotten_places.h"

#include "facespan/gallery/store/faces.h"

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
  for (const Place& erased : erased_places(gallery, media)) {
    // A table gives times to three places.
    const bool at_once =
        !erased.span || !time || (erased.span->start - 0.01 <= *time && *time < erased.span->end);
    if (at_once && most_overlap(present_, erased.box) < kSameFace) forgotten_.push_back(erased.box);
  }
}

bool ForgottenPlaces::hold(const Box& box) const {
  return most_overlap(forgotten_, box) >= std::max(kSameFace, most_overlap(present_, box));
}

}  // namespace facespan
