#pragma once

// The faces of photos and videos, and the places of those that were forgotten.

#include <set>

#include "facespan/gallery/contents.h"

namespace facespan {

// Two boxes in one photo that overlap so much are one face, whichever detector or user drew them.
constexpr float kSameFace = 0.3F;

// `former_id` is for one that was taken out and comes back.
FaceId add_face(Gallery& gallery, MediaId media, const NewFace& face,
                std::optional<FaceId> former_id = {});
std::int64_t count_faces(const Gallery& gallery);
std::int64_t count_unnamed_faces(const Gallery& gallery);

// Of a photo or video, whatever their state: all; those at `box`, the nearest first; those that a
// user has labelled or enrolled; and all if no file holds it.
std::vector<FaceId> all_faces_in(const Gallery& gallery, MediaId media);
std::vector<StoredFace> faces_at(const Gallery& gallery, MediaId media, const Box& box);
std::vector<FaceId> touched_faces_in(const Gallery& gallery, MediaId media);
std::vector<FaceId> orphaned_faces_in(const Gallery& gallery, MediaId media);

// Whether a photo of this size may have a face at that place with a name or a refusal. It is quick,
// and may say yes in error.
bool may_have_label_at(const Gallery& gallery, cv::Size photo, const Box& box);

bool has_named_face(const Gallery& gallery, MediaId media);
std::set<std::string> names_in(const Gallery& gallery, MediaId media);

// Whether another face in its photo has that name.
bool shares_photo_with(const Gallery& gallery, FaceId face, const std::string& name);

// Whether the face was enrolled from a portrait, or from a photo that was never scanned.
bool is_selfie(const Gallery& gallery, FaceId face);

// Those with that name and a file, the highest quality first.
std::vector<FaceId> best_faces_of(const Gallery& gallery, const std::string& name);

// Unless a user has labelled or enrolled it.
void drop_if_untouched(Gallery& gallery, FaceId face);

// The face has become `heir` in a later version of its photo.
void record_successor(Gallery& gallery, FaceId face, FaceId heir);

// The faces of a photo or video that a user has touched, and that have no successor.
struct TouchedFaces {
  std::vector<FaceId> faces;
  std::vector<Path> paths;
  bool has_drawn_face = false;
};
TouchedFaces touched_faces(const Gallery& gallery, MediaId media);

// Those that have such faces and a file at or below `root`, perhaps more than once.
std::vector<MediaId> touched_media(const Gallery& gallery, const Path& root);

// Where a face lies, or lay before it was forgotten.
struct Place {
  Box box;
  std::optional<TimeSpan> span;
  std::optional<std::string> filed_as;  // The key of another's name that it was enrolled under.

  bool holds(const Box& other, const std::optional<double>& time) const;
  bool holds(const StoredFace& stored) const {
    return holds(stored.face.box, stored.span ? std::optional(stored.time) : std::nullopt);
  }
};

std::vector<Place> face_places(const Gallery& gallery, MediaId media);
std::vector<Place> erased_places(const Gallery& gallery, MediaId media);
void add_erased_place(Gallery& gallery, MediaId media, const Place& place);

// For a face that a user adds by hand, where one was forgotten before.
void lift_erasure(Gallery& gallery, MediaId media, const Box& box);

// Leaves only its place, unless it has a name with another key. Returns the photo that it was in.
std::optional<MediaId> erase_face(Gallery& gallery, FaceId face, const std::string& key);

struct ErasedBox {
  std::int64_t number = 0;  // Later ones have higher numbers.
  MediaId media = 0;
  Box box;
};
std::vector<ErasedBox> erased_after(const Gallery& gallery, std::int64_t number);

}  // namespace facespan
