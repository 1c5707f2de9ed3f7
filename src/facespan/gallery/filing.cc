#include "facespan/gallery/filing.h"

#include "facespan/gallery/carry.h"
#include "facespan/gallery/edits.h"
#include "facespan/gallery/records.h"

namespace facespan {
namespace {

void record_filing(Gallery& gallery, FaceId face, const FiledPhoto& photo) {
  Sql(gallery, "UPDATE faces SET filed_as = ?, filed_at = ? WHERE id = ?", photo.filed_as,
      photo.renamings.since, face)
      .exec();
}

// Whether the file was only retouched, and still shows the face that a user has relabelled.
bool shows_corrected_face(const Gallery& gallery, const FiledPhoto& photo,
                          const Calibration& calibration) {
  const Matrix old = embeddings_of(gallery, {&photo.corrected, 1});
  return old.size() > 0 && same_person_rule(calibration).matches(old.row(0), photo.face->embedding);
}

void file_face(Gallery& gallery, MediaId media, const FiledPhoto& photo,
               const Calibration& calibration) {
  std::optional<StoredFace> chosen;
  for (const StoredFace& there : faces_at(gallery, media, photo.face->face.box)) {
    if (there.label.name && name_key(*there.label.name) == name_key(photo.person)) {
      record_filing(gallery, there.id, photo);
      return;
    }
    if (!there.label.name && !chosen) chosen = there;
  }
  if (!chosen) {
    lift_erasure(gallery, media, photo.face->face.box);
    chosen = {.id = add_face(gallery, media, *photo.face)};
  }
  // Or undoing an earlier edit would take this name away.
  Sql(gallery, "DELETE FROM former_labels WHERE face = ?", chosen->id).exec();
  record_filing(gallery, chosen->id, photo);
  if (shows_corrected_face(gallery, photo, calibration)) {
    copy_label(gallery, gallery.face(photo.corrected), chosen->id);
    Sql(gallery, "UPDATE faces SET successor = ? WHERE id = ?", chosen->id, photo.corrected).exec();
    return;
  }
  give_name(chosen->label, photo.person);
  LabelWriter writer(gallery);
  writer.write(chosen->id, chosen->label);
  // So that undoing a rename or a merge takes it back with the person's other faces.
  for (const auto& [edit, from] : photo.renamings.steps) {
    if (!Sql(gallery, "SELECT 1 FROM edits WHERE id = ?", edit).first()) continue;
    writer.write_former(edit, chosen->id, {.name = from});
  }
}

}  // namespace

std::vector<FiledPhoto> filed_photos(const Gallery& gallery) {
  std::vector<FiledPhoto> found;
  for (Sql query(
           gallery,
           "SELECT name, face, sha256, path, bytes, modified, face_count, media, filed_as FROM ("
           "SELECT name, id AS face, media, filed_as FROM faces WHERE name_key IS NOT NULL OR "
           "filed_as IS NOT NULL UNION ALL "
           "SELECT '', 0, id, '' FROM media WHERE face_count = 0) "
           "JOIN files USING (media) JOIN media ON media = media.id WHERE seconds IS NULL");
       query.executeStep();) {
    found.push_back({.person = query.text(0),
                     .filed_as = query.text(8),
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

void file_photos(Gallery& gallery, const EncoderIdentity& encoder, const Calibration& calibration,
                 std::span<const FiledPhoto> added, std::span<const FaceId> outdated) {
  if (added.empty() && outdated.empty()) return;
  transact(gallery, [&] {
    use_encoder(gallery, encoder);
    std::vector<MediaId> left;
    Sql drop(gallery,
             "DELETE FROM faces WHERE id = ? AND NOT (SELECT scanned FROM media WHERE id = media)");
    Sql unname(gallery,
               "UPDATE faces SET name = NULL, name_key = NULL, filed_as = NULL WHERE id = ?");
    Sql drop_edits(gallery, "DELETE FROM former_labels WHERE face = ?");
    for (const FaceId face : outdated) {
      std::ranges::copy(Sql(gallery, "SELECT media FROM faces WHERE id = ?", face).all(),
                        std::back_inserter(left));
      drop.with(face).exec();
      unname.with(face).exec();
      drop_edits.with(face).exec();
    }
    for (const FiledPhoto& photo : added) {
      const MediaId media = photo.media != 0 ? photo.media : store_media(gallery, photo.content);
      if (const auto before = link_file(gallery, photo.file, photo.sha256, media)) {
        left.push_back(*before);
      }
      if (photo.face) file_face(gallery, media, photo, calibration);
      if (photo.stored_face != 0) record_filing(gallery, photo.stored_face, photo);
    }
    for (const MediaId media : left) drop_if_abandoned(gallery, media);
  });
}

}  // namespace facespan
