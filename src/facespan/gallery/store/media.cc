#include "facespan/gallery/store/media.h"

#include <unordered_set>

#include "facespan/gallery/store/database.h"

namespace facespan {

std::vector<FileHash> file_hashes(const Gallery& gallery, MediaId media) {
  return Sql(gallery, "SELECT DISTINCT bytes, sha256 FROM files WHERE media = ?", media)
      .rows([](const Sql& row) { return FileHash{row.integer(0), row.text(1)}; });
}

std::optional<MediaId> find_media(const Gallery& gallery, const Content& content,
                                  std::span<const FileHash> files) {
  std::optional<MediaId> found = Sql(gallery,
                                     "SELECT id FROM media WHERE fingerprint = ? "
                                     "UNION ALL SELECT id FROM media WHERE coded_key = ?",
                                     content.fingerprint, content.coded_key)
                                     .first();
  for (const auto& [bytes, sha256] : files) {
    if (found) break;
    found = Sql(gallery,
                "SELECT id FROM files CROSS JOIN media ON media = id WHERE bytes = ? AND "
                "sha256 = ? AND width = ? AND height = ? AND (coded_key IS NOT NULL OR ? != '')",
                bytes, sha256, content.size.width, content.size.height, content.coded_key)
                .first();
  }
  return found;
}

MediaId store_media(Gallery& gallery, const Content& content, std::optional<MediaId> known) {
  return *Sql(gallery,
              "INSERT INTO media (id, fingerprint, coded_key, width, height, seconds, face_count, "
              "hash, taken, shot, version, taken_from) "
              "VALUES (?1, ?2, nullif(?3, ''), ?4, ?5, ?6, ?7, nullif(?8, x''), nullif(?9, ''), "
              "?10, ?11, ?12) "
              "ON CONFLICT DO UPDATE SET coded_key = coalesce(coded_key, excluded.coded_key), "
              "fingerprint = iif(fingerprint = coded_key, ?2, fingerprint), "
              "face_count = max(face_count, ?7), hash = coalesce(hash, excluded.hash), "
              "taken = coalesce(excluded.taken, taken), shot = coalesce(nullif(?10, ''), shot, "
              "''), "
              "taken_from = iif(?9 = '', taken_from, ?12), version = max(version, ?11) RETURNING "
              "id",
              known, content.fingerprint, content.coded_key, content.size.width,
              content.size.height, content.seconds, content.face_count, as_blob(content.hash),
              content.taken.text, content.capture, content.version, content.taken.source)
              .first();
}

Content stored_content(const Gallery& gallery, MediaId media) {
  Sql row(gallery,
          "SELECT fingerprint, coded_key, width, height, seconds, face_count, hash, taken, shot, "
          "version, taken_from FROM media WHERE id = ?",
          media);
  row.step();
  return {.fingerprint = row.text(0),
          .coded_key = row.text(1),
          .size = cv::Size(row.integer(2), row.integer(3)),
          .seconds = row.is_null(4) ? std::nullopt : std::optional(row.number(4)),
          .face_count = static_cast<int>(row.integer(5)),
          .hash = row.text(6),
          .taken = {row.text(7), static_cast<Date::Source>(row.integer(10))},
          .capture = row.text(8),
          .version = static_cast<int>(row.integer(9))};
}

void mark_scanned(Gallery& gallery, MediaId media) {
  Sql(gallery, "UPDATE media SET scanned = 1 WHERE id = ?", media).run();
}

bool is_scanned(const Gallery& gallery, MediaId media) {
  return Sql(gallery, "SELECT 1 FROM media WHERE id = ? AND scanned", media).step();
}

void drop_if_abandoned(Gallery& gallery, MediaId media) {
  if (Sql(gallery, "SELECT 1 FROM files WHERE media = ?", media).first()) return;
  Sql(gallery,
      "DELETE FROM faces WHERE media = ? AND (NOT " + kTouched +
          " OR EXISTS (SELECT 1 FROM faces AS heir WHERE heir.id = faces.successor AND heir.name "
          "IS faces.name AND heir.refused IS faces.refused AND heir.state = faces.state))",
      media)
      .run();
  Sql(gallery, "UPDATE media SET scanned = 0 WHERE id = ?", media).run();
  Sql(gallery,
      "DELETE FROM media WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM faces WHERE media = ?1) "
      "AND NOT EXISTS (SELECT 1 FROM erased WHERE media = ?1)",
      media)
      .run();
}

// With the order, SQLite goes through both lists side by side, and holds neither.
std::vector<MediaId> media_without_files(const Gallery& gallery) {
  return Sql(gallery, "SELECT id FROM media EXCEPT SELECT media FROM files ORDER BY 1").all();
}

std::vector<MediaId> scanned_media_without_files(const Gallery& gallery) {
  return Sql(gallery,
             "SELECT id FROM media WHERE scanned EXCEPT SELECT media FROM files ORDER BY 1")
      .all();
}

std::vector<MediaId> all_photos(const Gallery& gallery) {
  return Sql(gallery, "SELECT id FROM media WHERE seconds IS NULL").all();
}

std::vector<MediaId> list_media(const Gallery& gallery, const Path& folder, const std::string& from,
                                const std::string& to, MediaOrder order) {
  // A photo of which only the year is known lies in any range that meets that year.
  std::vector<MediaId> media =
      Sql(gallery,
          fmt::format("SELECT media FROM files JOIN media ON id = media WHERE {0} AND "
                      "(?2 = '' OR {1} >= substr(?2, 1, length({1}))) AND "
                      "(?3 = '' OR substr({1}, 1, length(?3)) <= ?3) ORDER BY {2} path",
                      kAtOrBelow, kDate, order == MediaOrder::kByPath ? "" : kDate + " DESC,"),
          folder, from, to)
          .all();
  std::unordered_set<MediaId> seen;
  std::erase_if(media, [&](MediaId id) { return !seen.insert(id).second; });
  return media;
}

std::vector<MediaId> undated_media(const Gallery& gallery, const Path& folder) {
  return Sql(gallery,
             "SELECT DISTINCT media FROM files JOIN media ON id = media WHERE " + kAtOrBelow +
                 " AND " + kDate + " IS NULL",
             folder)
      .all();
}

std::optional<PerceptualHash> stored_hash(const Gallery& gallery, MediaId media) {
  Sql query(gallery, "SELECT hash, width, height FROM media WHERE id = ? AND hash IS NOT NULL",
            media);
  if (!query.step()) return std::nullopt;
  return PerceptualHash(query.text(0), cv::Size(query.integer(1), query.integer(2)));
}

Overview overview(const Gallery& gallery) {
  Sql counts(gallery,
             "SELECT (SELECT count(DISTINCT media) FROM files), "
             "(SELECT count(*) FROM faces WHERE name_key IS NOT NULL), "
             "(SELECT count(*) FROM faces WHERE name_key IS NULL AND state = 0)");
  counts.step();
  return {counts.integer(0), counts.integer(1), counts.integer(2)};
}

std::int64_t identity_of(const Gallery& gallery) {
  return Sql(gallery, "SELECT id FROM identity").first().value_or(0);
}

}  // namespace facespan
