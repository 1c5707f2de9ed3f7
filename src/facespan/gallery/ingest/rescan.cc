#include "facespan/gallery/ingest/rescan.h"

#include "facespan/gallery/store/faces.h"

namespace facespan {
namespace {

bool is_among(std::span<const Place> places, const NewFace& face) {
  return std::ranges::any_of(places, [&](const Place& place) {
    return place.holds(face.face.box, face.span ? std::optional(face.time) : std::nullopt);
  });
}

}  // namespace

Index store_found_faces(Gallery& gallery, MediaId media, std::span<const NewFace> faces,
                        bool replace) {
  const std::vector<Place> before = face_places(gallery, media);
  if (replace) {
    for (const FaceId face : all_faces_in(gallery, media)) drop_if_untouched(gallery, face);
  }
  const std::vector<Place> kept = face_places(gallery, media);
  const std::vector<Place> erased = erased_places(gallery, media);
  Index added = 0;
  for (const NewFace& face : faces) {
    if (is_among(kept, face) || is_among(erased, face)) continue;
    add_face(gallery, media, face);
    if (!is_among(before, face)) ++added;
  }
  return added;
}

}  // namespace facespan
