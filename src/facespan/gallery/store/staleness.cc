#include "facespan/gallery/store/staleness.h"

#include "facespan/gallery/store/database.h"
#include "facespan/gallery/store/pictures.h"

namespace facespan {
namespace {

std::vector<std::pair<std::int64_t, Path>> stale_rows(const Gallery& gallery,
                                                      const std::string& table,
                                                      const char* media_column, int version,
                                                      const Path& folder) {
  if (!Sql(gallery, "SELECT 1 FROM " + table + " WHERE version < ?", version).step()) return {};
  const std::string query = fmt::format(
      "SELECT id, path FROM files CROSS JOIN {} AS row ON row.{} = files.media "
      "WHERE {} AND +version < ?2 ORDER BY files.media, id",
      table, media_column, kAtOrBelow);
  return Sql(gallery, query, folder, version).rows([](const Sql& row) {
    return std::pair(row.integer(0), Path(row.text(1)));
  });
}

}  // namespace

std::vector<std::pair<MediaId, Path>> stale_media(const Gallery& gallery, const Path& folder) {
  return stale_rows(gallery, "media", "id", Content::kVersion, folder);
}

std::vector<std::pair<FaceId, Path>> stale_faces(const Gallery& gallery, const Path& folder) {
  return stale_rows(gallery, "faces", "media", NewFace::kVersion, folder);
}

int version_of_face(const Gallery& gallery, FaceId face) {
  return static_cast<int>(
      Sql(gallery, "SELECT version FROM faces WHERE id = ?", face).first().value_or(0));
}

void renew_content(Gallery& gallery, MediaId media, const Content& content) {
  Sql(gallery,
      "UPDATE media SET (taken, taken_from, shot, coded_key, version) = "
      "(nullif(?, ''), ?, ?, nullif(?, ''), ?) WHERE id = ?",
      content.taken.text, content.taken.source, content.capture, content.coded_key,
      Content::kVersion, media)
      .run();
  if (content.seconds) return;
  const std::string same_size = "(width = ?2 AND height = ?3)";
  const auto [width, height] = content.size;
  Sql(gallery,
      "UPDATE media SET scanned = 0 WHERE id = ?1 AND (NOT " + same_size +
          " OR (fingerprint != ?4 AND face_count = 0))",
      media, width, height, content.fingerprint)
      .run();
  Sql(gallery, "UPDATE media SET hash = ?4 WHERE id = ?1 AND " + same_size, media, width, height,
      as_blob(content.hash))
      .run();
  Sql(gallery, "UPDATE OR IGNORE media SET fingerprint = ?4 WHERE id = ?1 AND " + same_size, media,
      width, height, content.fingerprint)
      .run();
}

void renew_face(Gallery& gallery, FaceId face, const NewFace& renewed) {
  const auto media = Sql(gallery,
                         "UPDATE faces SET version = ?1, sharpness = ?2 WHERE id = ?3 AND version "
                         "< ?1 RETURNING media",
                         NewFace::kVersion, renewed.face.quality.sharpness, face)
                         .first();
  if (media) store_picture(gallery, face, *media, renewed.picture);
}

}  // namespace facespan
