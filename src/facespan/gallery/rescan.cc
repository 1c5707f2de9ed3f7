#include "facespan/gallery/rescan.h"

#include "facespan/gallery/records.h"

namespace facespan {
namespace {

std::vector<Place> places_in(const Gallery& gallery, const std::string& table, MediaId media) {
  std::vector<Place> places;
  for (Sql query(
           gallery,
           "SELECT x, y, width, height, start, end, filed_as FROM " + table + " WHERE media = ?",
           media);
       query.executeStep();) {
    places.push_back({query.box(0)});
    if (!query.isColumnNull(6)) places.back().filed_as = query.text(6);
    if (!query.isColumnNull(4)) {
      places.back().span = {query.getColumn(4).getDouble(), query.getColumn(5).getDouble()};
    }
  }
  return places;
}

bool is_among(std::span<const Place> places, const NewFace& face) {
  return std::ranges::any_of(places, [&](const Place& place) {
    return place.holds(face.face.box, face.span ? std::optional(face.time) : std::nullopt);
  });
}

}  // namespace

bool Place::holds(const Box& other, const std::optional<double>& time) const {
  const bool at_once = !span || !time || (span->start <= *time && *time < span->end);
  return at_once && overlap(box, other) >= kSameFace;
}

std::vector<Place> erased_places(const Gallery& gallery, MediaId media) {
  return places_in(gallery, "erased", media);
}

Index store_found_faces(Gallery& gallery, MediaId media, std::span<const NewFace> faces,
                        bool replace) {
  const std::vector<Place> before = places_in(gallery, "faces", media);
  if (replace) Sql(gallery, "DELETE FROM faces WHERE media = ? AND NOT " + kTouched, media).exec();
  const std::vector<Place> kept = places_in(gallery, "faces", media);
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
