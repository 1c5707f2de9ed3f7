#include "facespan/gallery/filing.h"

#include "facespan/gallery/edits.h"
#include "facespan/gallery/records.h"

namespace facespan {
namespace {

void file_face(Gallery& gallery, MediaId media, const NewFace& face, const std::string& person) {
  std::optional<StoredFace> chosen;
  for (const StoredFace& there : faces_at(gallery, media, face.face.box)) {
    if (there.label.name && name_key(*there.label.name) == name_key(person)) return;
    if (!there.label.name && !chosen) chosen = there;
  }
  if (!chosen) chosen = {.id = add_face(gallery, media, face)};
  give_name(chosen->label, person);
  LabelWriter(gallery).write(chosen->id, chosen->label);
  // Or undoing an earlier edit would take this name away.
  Sql(gallery, "DELETE FROM former_labels WHERE face = ?", chosen->id).exec();
}

}  // namespace

std::vector<FiledPhoto> filed_photos(const Gallery& gallery) {
  std::vector<FiledPhoto> found;
  for (Sql query(gallery,
                 "SELECT name, face, sha256, path, bytes, modified, face_count, media FROM ("
                 "SELECT name, id AS face, media FROM faces WHERE name_key IS NOT NULL UNION ALL "
                 "SELECT '', 0, id FROM media WHERE face_count = 0) "
                 "JOIN files USING (media) JOIN media ON media = media.id WHERE seconds IS NULL");
       query.executeStep();) {
    found.push_back({.person = query.text(0),
                     .sha256 = query.text(2),
                     .file = {query.text(3), query.integer(4), query.integer(5)},
                     .content = {.face_count = static_cast<int>(query.integer(6))},
                     .media = query.integer(7),
                     .stored_face = query.integer(1)});
  }
  return found;
}

Matrix sole_faces_of(const Gallery& gallery, const std::string& name) {
  return embeddings_of(gallery, Sql(gallery,
                                    "SELECT faces.id FROM faces JOIN media ON media = media.id "
                                    "WHERE name_key = ? AND face_count = 1 ORDER BY fingerprint",
                                    name_key(name))
                                    .all());
}

void file_photos(Gallery& gallery, const EncoderIdentity& encoder,
                 std::span<const FiledPhoto> added, std::span<const FaceId> outdated) {
  if (added.empty() && outdated.empty()) return;
  transact(gallery, [&] {
    use_encoder(gallery, encoder);
    std::vector<MediaId> left;
    Sql drop(gallery,
             "DELETE FROM faces WHERE id = ? AND NOT (SELECT scanned FROM media WHERE id = media)");
    Sql unname(gallery, "UPDATE faces SET name = NULL, name_key = NULL WHERE id = ?");
    for (const FaceId face : outdated) {
      std::ranges::copy(Sql(gallery, "SELECT media FROM faces WHERE id = ?", face).all(),
                        std::back_inserter(left));
      drop.with(face).exec();
      unname.with(face).exec();
    }
    for (const FiledPhoto& photo : added) {
      const MediaId media = photo.media != 0 ? photo.media : store_media(gallery, photo.content);
      if (const auto before = link_file(gallery, photo.file, photo.sha256, media)) {
        left.push_back(*before);
      }
      if (photo.face) file_face(gallery, media, *photo.face, photo.person);
    }
    for (const MediaId media : left) drop_if_abandoned(gallery, media);
  });
}

}  // namespace facespan
