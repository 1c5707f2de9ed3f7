#include "facespan/gallery/labels/forgotten_copies.h"

#include "facespan/face/describe/face_picture.h"
#include "facespan/face/describe/quality.h"
#include "facespan/gallery/store/media.h"
#include "facespan/gallery/store/pictures.h"

namespace facespan {
namespace {

// The size of the largest face sets a hash's grid, so two copies of a portrait may have different
// ones. That face's picture then covers enough cells to stand for the photo.
class PictureTest {
 public:
  PictureTest(const Gallery& gallery, const StoredFace& face)
      : square_(picture_square_of(gallery, face)) {
    if (const auto picture = FacePicture::of(gallery, face))
      thumbnail_ = Thumbnail::of(picture->image);
  }

  bool passes(const PerceptualHash& hash, Placement placement,
              const std::optional<Box>& part = {}) const {
    placement.matrix(0, 2) -= static_cast<float>(square_.x);
    placement.matrix(1, 2) -= static_cast<float>(square_.y);
    placement.matrix *= 1.0F * kPictureSide / square_.width;
    return thumbnail_ && hash.agrees(*thumbnail_, placement, part);
  }

 private:
  cv::Rect square_;
  std::optional<Thumbnail> thumbnail_;
};

}  // namespace

std::vector<Place> still_forgotten(const Gallery& gallery, MediaId media) {
  std::vector<Place> places = erased_places(gallery, media);
  if (places.empty()) return places;
  for (const StoredFace& face : gallery.faces(all_faces_in(gallery, media)))
    std::erase_if(places, [&](const Place& place) { return place.holds(face); });
  return places;
}

ForgottenCopies::ForgottenCopies(const Gallery& forgetful) {
  std::set<MediaId> seen;
  for (const ErasedBox& erased : erased_after(forgetful, 0)) {
    const auto hash =
        seen.insert(erased.media).second ? stored_hash(forgetful, erased.media) : std::nullopt;
    if (hash)
      photos_.push_back(
          {forgetful.media(erased.media), *hash, still_forgotten(forgetful, erased.media)});
  }
}

std::vector<Place> ForgottenCopies::places_in(const Gallery& other, MediaId media) const {
  const std::optional<PerceptualHash> hash = empty() ? std::nullopt : stored_hash(other, media);
  if (!hash) return {};
  const StoredMedia copy = other.media(media);
  const std::vector<StoredFace> faces = other.faces(all_faces_in(other, media));
  if (faces.empty()) return {};
  std::map<FaceId, PictureTest> pictures;
  const auto picture_of = [&](const StoredFace& face) -> const PictureTest& {
    return pictures.try_emplace(face.id, other, face).first->second;
  };
  const StoredFace& largest =
      *std::ranges::max_element(faces, {}, [](const StoredFace& one) { return size_of(one.face); });

  // Someone else may have stepped into that place, so it must agree by itself too.
  const auto is_same = [&](const Photo& photo, const Placement& whole, const Place& place,
                           const StoredFace& face) {
    if (photo.hash.agrees(*hash, whole))
      return face.span || photo.hash.agrees(*hash, whole, place.box);
    return !face.span && picture_of(largest).passes(photo.hash, whole) &&
           picture_of(face).passes(photo.hash, whole, place.box);
  };
  std::map<FaceId, Place> found;
  for (const Photo& photo : photos_) {
    if (std::abs(photo.media.seconds.value_or(-1) - copy.seconds.value_or(-1)) >= 0.5) continue;
    for (const Placement& whole : whole_placements(photo.media.size, copy.size)) {
      for (const Place& place : photo.places) {
        const Place moved{whole(place.box), place.span, place.filed_as};
        for (const StoredFace& face : faces) {
          if (moved.holds(face) && is_same(photo, whole, place, face))
            found.emplace(face.id, moved);
        }
      }
    }
  }
  const auto places = found | std::views::values;
  return {places.begin(), places.end()};
}

}  // namespace facespan
