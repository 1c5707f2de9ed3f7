#include "facespan/gallery/store/filings.h"

#include "facespan/gallery/store/database.h"

namespace facespan {

namespace {

template <class... Values>
std::vector<StoredFiling> filings_where(const Gallery& gallery, const std::string& condition,
                                        const Values&... values) {
  const std::string select = "SELECT " + kFileColumns + ", face_count, ";
  const std::string where = " WHERE seconds IS NULL AND " + condition;
  return Sql(gallery,
             select +
                 "name, filed_as, filed_at, faces.id, x, y, faces.width, faces.height "
                 "FROM files CROSS JOIN faces USING (media) JOIN media ON media = media.id" +
                 where + " AND (name IS NOT NULL OR filed_as IS NOT NULL) UNION ALL " + select +
                 "'', '', 0, 0, 0, 0, 0, 0 FROM files JOIN media ON media = id" + where +
                 " AND face_count = 0",
             values...)
      .rows([](const Sql& row) {
        return StoredFiling{row.text(8),
                            row.text(9),
                            row.integer(10),
                            file_in(row),
                            static_cast<int>(row.integer(7)),
                            row.integer(11),
                            row.box(12)};
      });
}

}  // namespace

std::vector<StoredFiling> filings_at(const Gallery& gallery, const Path& path) {
  return filings_where(gallery, "path = ?1", path);
}

std::vector<StoredFiling> filings_with_content(const Gallery& gallery, std::int64_t bytes,
                                               const std::string& sha256) {
  return filings_where(gallery, "bytes = ?1 AND sha256 = ?2", bytes, sha256);
}

void record_filing(Gallery& gallery, FaceId face, const std::string& filed_as, EditId filed_at) {
  Sql(gallery, "UPDATE faces SET filed_as = ?, filed_at = ? WHERE id = ?", filed_as, filed_at, face)
      .run();
}

bool is_filed_as(const Gallery& gallery, FaceId face, const std::string& key) {
  return Sql(gallery, "SELECT 1 FROM faces WHERE id = ? AND filed_as = ?", face, key).step();
}

std::optional<EditId> first_filed_at(const Gallery& gallery, const std::string& key) {
  return Sql(gallery, "SELECT min(filed_at) FROM faces WHERE filed_as = ?", key).first();
}

void drop_filings_under(Gallery& gallery, const std::string& key) {
  Sql(gallery, "UPDATE faces SET filed_as = NULL WHERE filed_as = ?", key).run();
  Sql(gallery, "UPDATE erased SET filed_as = NULL WHERE filed_as = ?", key).run();
}

std::optional<MediaId> withdraw_filing(Gallery& gallery, FaceId face) {
  const auto media = Sql(gallery, "SELECT media FROM faces WHERE id = ?", face).first();
  Sql(gallery,
      "DELETE FROM faces WHERE id = ? AND NOT (SELECT scanned FROM media WHERE id = media)", face)
      .run();
  Sql(gallery, "UPDATE faces SET name = NULL, name_key = NULL, filed_as = NULL WHERE id = ?", face)
      .run();
  drop_former_labels(gallery, face);
  return media;
}

std::vector<FaceId> sole_faces(const Gallery& gallery, const std::string& name) {
  return Sql(gallery,
             "SELECT faces.id FROM faces JOIN media ON media = media.id WHERE name_key = ? AND "
             "face_count = 1 ORDER BY fingerprint",
             name_key(name))
      .all();
}

}  // namespace facespan
