#include "facespan/gallery/ingest/filing.h"

#include "facespan/gallery/ingest/carry.h"
#include "facespan/gallery/labels/editing.h"
#include "facespan/gallery/store/embeddings.h"
#include "facespan/gallery/store/encoders.h"
#include "facespan/gallery/store/faces.h"
#include "facespan/gallery/store/filings.h"
#include "facespan/gallery/store/media.h"
#include "facespan/gallery/store/transaction.h"

namespace facespan {
namespace {

void file_face(Gallery& gallery, FaceId face, const FiledPhoto& photo) {
  record_filing(gallery, face, photo.filed_as, photo.renamings.since);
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
    if (is_filed_as(gallery, there.id, photo.filed_as)) return;
    if (bears_name) {
      file_face(gallery, there.id, photo);
      return;
    }
    if (!there.label.name && !chosen) chosen = there;
  }
  if (!chosen) chosen = {.id = add_face(gallery, media, *photo.face)};
  // Or undoing an earlier edit would take this name away.
  drop_former_labels(gallery, chosen->id);
  file_face(gallery, chosen->id, photo);
  give_name(chosen->label, photo.person);
  write_label(gallery, chosen->id, chosen->label);
  // So that undoing a rename or a merge takes it back with the person's other faces.
  for (const auto& [edit, from] : photo.renamings.steps) {
    if (has_edit(gallery, edit)) write_former_label(gallery, {edit, chosen->id, {.name = from}});
  }
}

// Stores a photo that was read, with what it inherits, and adds the photos that it may have left
// without a file to `left`. Returns it, unless its face is not to be named.
std::optional<MediaId> store_photo(Gallery& gallery, const Calibration& calibration,
                                   VersionIndex& index, const FiledPhoto& photo,
                                   std::vector<MediaId>& left) {
  const std::array<FileHash, 1> file{{{photo.file.bytes, photo.sha256}}};
  const MediaId media =
      store_media(gallery, photo.content, find_media(gallery, photo.content, file));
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

std::vector<FiledPhoto> as_filed(const std::vector<StoredFiling>& filings) {
  std::vector<FiledPhoto> found;
  found.reserve(filings.size());
  for (const StoredFiling& stored : filings) {
    found.push_back({.person = stored.person,
                     .filed_as = stored.filed_as,
                     .sha256 = stored.file.sha256,
                     .file = stored.file.stamp,
                     .content = {.face_count = stored.face_count},
                     .media = stored.file.media,
                     .stored_face = stored.face,
                     .box = stored.box,
                     .filed_at = stored.filed_at,
                     .search_was_limited = stored.search_was_limited});
  }
  return found;
}

}  // namespace

std::vector<FiledPhoto> photos_filed_at(const Gallery& gallery, const Path& path) {
  return as_filed(filings_at(gallery, path));
}

std::vector<FiledPhoto> photos_filed_like(const Gallery& gallery, const FiledPhoto& photo) {
  return as_filed(filings_with_content(gallery, photo.file.bytes, photo.sha256));
}

Matrix sole_faces_of(const Gallery& gallery, const std::string& name) {
  return embeddings_of(gallery, sole_faces(gallery, name));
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
      if (photo.stored_face != 0) file_face(gallery, photo.stored_face, photo);
    }
    for (const FaceId face : outdated) {
      if (const auto media = withdraw_filing(gallery, face)) left.push_back(*media);
    }
    for (const auto& [media, photo] : to_name) name_face(gallery, media, *photo);
    for (const MediaId media : left) drop_if_abandoned(gallery, media);
  });
  return std::ssize(to_name);
}

}  // namespace facespan
