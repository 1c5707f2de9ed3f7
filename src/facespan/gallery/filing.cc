#include "facespan/gallery/filing.h"

#include "facespan/gallery/carry.h"
#include "facespan/gallery/edits.h"
#include "facespan/gallery/records.h"
#include "facespan/gallery/rescan.h"

namespace facespan {
namespace {

void record_filing(Gallery& gallery, FaceId face, const FiledPhoto& photo) {
  Sql(gallery, "UPDATE faces SET filed_as = ?, filed_at = ? WHERE id = ?", photo.filed_as,
      photo.renamings.since, face)
      .exec();
}

// Someone else's face lay under this name, and was forgotten. Enrolling the same again is not
// asking for them back.
bool was_forgotten(const Gallery& gallery, MediaId media, const FiledPhoto& photo) {
  return std::ranges::any_of(erased_places(gallery, media), [&](const Place& place) {
    return place.filed_as == photo.filed_as && place.holds(photo.face->face.box, {});
  });
}

void name_face(Gallery& gallery, MediaId media, const FiledPhoto& photo) {
  std::optional<StoredFace> chosen;
  for (const StoredFace& there : faces_at(gallery, media, photo.face->face.box)) {
    const bool bears_name =
        there.label.name && name_key(*there.label.name) == name_key(photo.person);
    if (Sql(gallery, "SELECT 1 FROM faces WHERE id = ? AND filed_as = ?", there.id, photo.filed_as)
            .first()) {
      return;
    }
    if (bears_name) {
      record_filing(gallery, there.id, photo);
      return;
    }
    if (!there.label.name && !chosen) chosen = there;
  }
  if (!chosen) chosen = {.id = add_face(gallery, media, *photo.face)};
  // Or undoing an earlier edit would take this name away.
  Sql(gallery, "DELETE FROM former_labels WHERE face = ?", chosen->id).exec();
  record_filing(gallery, chosen->id, photo);
  give_name(chosen->label, photo.person);
  LabelWriter writer(gallery);
  writer.write(chosen->id, chosen->label);
  // So that undoing a rename or a merge takes it back with the person's other faces.
  for (const auto& [edit, from] : photo.renamings.steps) {
    if (!Sql(gallery, "SELECT 1 FROM edits WHERE id = ?", edit).first()) continue;
    writer.write_former(edit, chosen->id, {.name = from});
  }
}

// Stores a photo that was read, with what it inherits, and adds the photos that it may have left
// without a file to `left`. Returns it, unless its face is not to be named.
std::optional<MediaId> store_photo(Gallery& gallery, const Calibration& calibration,
                                   VersionIndex& index, const FiledPhoto& photo,
                                   std::vector<MediaId>& left) {
  const MediaId media = store_media(gallery, photo.content);
  const std::optional<MediaId> before = link_file(gallery, photo.file, photo.sha256, media);
  if (before) left.push_back(*before);
  if (!photo.face) return std::nullopt;

  const Thumbnail& thumbnail = photo.content.thumbnail;
  const std::vector<EarlierVersion> versions = index.versions_of(
      media, photo.content, {&*photo.face, 1}, photo.replaces ? before : std::nullopt);
  for (const EarlierVersion& version : versions) carry_erasures(gallery, version, media, thumbnail);
  const bool is_wanted = !was_forgotten(gallery, media, photo);
  if (is_wanted && faces_at(gallery, media, photo.face->face.box).empty()) {
    lift_erasure(gallery, media, photo.face->face.box);
    add_face(gallery, media, *photo.face);
  }
  for (const EarlierVersion& version : versions) {
    carry_labels(gallery, version, media, thumbnail, calibration);
    unlink_deleted_files(gallery, version.media);
    left.push_back(version.media);
  }
  return is_wanted ? std::optional(media) : std::nullopt;
}

// Returns its photo, if it is still there.
std::optional<MediaId> withdraw(Gallery& gallery, FaceId face) {
  const auto media = Sql(gallery, "SELECT media FROM faces WHERE id = ?", face).first();
  for (const char* change :
       {"DELETE FROM faces WHERE id = ? AND NOT (SELECT scanned FROM media WHERE id = media)",
        "UPDATE faces SET name = NULL, name_key = NULL, filed_as = NULL WHERE id = ?",
        "DELETE FROM former_labels WHERE face = ?"}) {
    Sql(gallery, change, face).exec();
  }
  return media;
}

}  // namespace

std::vector<FiledPhoto> filed_photos(const Gallery& gallery) {
  std::vector<FiledPhoto> found;
  for (Sql query(gallery,
                 "SELECT name, face, sha256, path, bytes, modified, face_count, media, filed_as, "
                 "filed_at, search != '', x, y, across, down FROM ("
                 "SELECT name, id AS face, media, filed_as, filed_at, x, y, width AS across, "
                 "height AS down FROM faces WHERE name_key IS NOT NULL OR "
                 "filed_as IS NOT NULL UNION ALL "
                 "SELECT '', 0, id, '', 0, 0, 0, 0, 0 FROM media WHERE face_count = 0) "
                 "JOIN files USING (media) JOIN media ON media = media.id WHERE seconds IS NULL");
       query.executeStep();) {
    found.push_back({.person = query.text(0),
                     .filed_as = query.text(8),
                     .sha256 = query.text(2),
                     .file = {query.text(3), query.integer(4), query.integer(5)},
                     .content = {.face_count = static_cast<int>(query.integer(6))},
                     .media = query.integer(7),
                     .stored_face = query.integer(1),
                     .box = query.box(11),
                     .filed_at = query.integer(9),
                     .search_was_limited = query.integer(10) != 0});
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

Index file_photos(Gallery& gallery, const EncoderIdentity& encoder, const Calibration& calibration,
                  VersionIndex* versions, std::span<const FiledPhoto> added,
                  std::span<const FaceId> outdated) {
  if (added.empty() && outdated.empty()) return 0;
  std::vector<std::pair<MediaId, const FiledPhoto*>> to_name;
  transact(gallery, [&] {
    use_encoder(gallery, encoder);
    std::vector<MediaId> left;
    for (const FiledPhoto& photo : added) {
      if (photo.media == 0) {
        if (const auto media = store_photo(gallery, calibration, *versions, photo, left)) {
          to_name.emplace_back(*media, &photo);
        }
      } else if (const auto before = link_file(gallery, photo.file, photo.sha256, photo.media)) {
        left.push_back(*before);
      }
      if (photo.stored_face != 0) record_filing(gallery, photo.stored_face, photo);
    }
    for (const FaceId face : outdated) {
      if (const auto media = withdraw(gallery, face)) left.push_back(*media);
    }
    for (const auto& [media, photo] : to_name) name_face(gallery, media, *photo);
    for (const MediaId media : left) drop_if_abandoned(gallery, media);
  });
  return std::ssize(to_name);
}

}  // namespace facespan
