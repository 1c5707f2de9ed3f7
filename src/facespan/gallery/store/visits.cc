#include "facespan/gallery/store/visits.h"

#include "facespan/gallery/store/database.h"

namespace facespan {

// `face` is no foreign key, as redoing an enrolment brings its face back under the same id.
const char* const kVisitTables = R"(
  CREATE TABLE visits (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    camera TEXT NOT NULL,
    start INTEGER NOT NULL, end INTEGER NOT NULL, expires INTEGER NOT NULL,
    face INTEGER,
    visitor INTEGER,
    x REAL NOT NULL, y REAL NOT NULL, width REAL NOT NULL, height REAL NOT NULL,
    confidence REAL NOT NULL,
    landmarks BLOB NOT NULL,
    quality REAL NOT NULL,
    sharpness REAL,
    encoder TEXT NOT NULL,
    vector BLOB NOT NULL);
  CREATE INDEX visits_by_expiry ON visits (expires);
  CREATE TABLE visit_pictures (
    visit INTEGER PRIMARY KEY REFERENCES visits ON DELETE CASCADE,
    jpeg BLOB NOT NULL);
)";

namespace {

const std::string kVisitName = "(SELECT name FROM faces WHERE faces.id = visits.face)";
const std::string kCurrentVisits =
    "SELECT id, camera, start, end, expires, x, y, width, height, confidence, landmarks, quality, "
    "sharpness, visitor, " +
    kVisitName + " FROM visits WHERE expires > ? ";

std::int64_t milliseconds_of(Timestamp time) { return time.time_since_epoch().count(); }

Timestamp timestamp_in(const Sql& row, int column) {
  return Timestamp(std::chrono::milliseconds(row.integer(column)));
}

std::optional<std::int64_t> id_in(const Sql& row, int column) {
  return row.is_null(column) ? std::nullopt : std::optional(row.integer(column));
}

Visit visit_in(const Sql& row) {
  Visit visit{row.integer(0),       row.text(1),          timestamp_in(row, 2),
              timestamp_in(row, 3), timestamp_in(row, 4), {row.box(5), row.real(9)}};
  const auto places = row.floats(10);
  for (Index i = 0; i < std::min(places.size() / 2, std::ssize(visit.face.landmarks)); ++i)
    visit.face.landmarks[i] = {places(2 * i), places(2 * i + 1)};
  visit.face.quality = {row.real(11), row.is_null(12) ? std::nullopt : std::optional(row.real(12))};
  visit.name = row.optional_text(14);
  if (!visit.name) visit.visitor = id_in(row, 13);
  return visit;
}

}  // namespace

VisitId add_visit(Gallery& gallery, const Visit& visit, const VisitPrint& print,
                  std::optional<FaceId> named_by, bool is_new_visitor) {
  const auto& [box, confidence, landmarks, quality] = visit.face;
  const VisitId id =
      *Sql(gallery,
           "INSERT INTO visits VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) "
           "RETURNING id",
           visit.camera, milliseconds_of(visit.start), milliseconds_of(visit.end),
           milliseconds_of(visit.expires), named_by, visit.visitor, box.x, box.y, box.width,
           box.height, confidence, as_blob(landmarks), quality.score, quality.sharpness,
           print.encoder, as_blob(print.embedding))
           .first();
  if (is_new_visitor) Sql(gallery, "UPDATE visits SET visitor = id WHERE id = ?", id).run();
  Sql(gallery, "INSERT INTO visit_pictures VALUES (?, ?)", id, as_blob(print.picture)).run();
  return id;
}

std::int64_t count_visits(const Gallery& gallery) {
  return *Sql(gallery, "SELECT count(*) FROM visits WHERE expires > ?",
              milliseconds_of(timestamp_now()))
              .first();
}

std::vector<Visit> list_visits(const Gallery& gallery, std::int64_t offset, std::int64_t limit) {
  return Sql(gallery, kCurrentVisits + "ORDER BY id DESC LIMIT ? OFFSET ?",
             milliseconds_of(timestamp_now()), limit, offset)
      .rows(visit_in);
}

Visit stored_visit(const Gallery& gallery, VisitId id) {
  Sql query(gallery, kCurrentVisits + "AND id = ?", milliseconds_of(timestamp_now()), id);
  if (!query.step()) throw InputError("the gallery has no visit {}", id);
  return visit_in(query);
}

VisitPrint print_of(const Gallery& gallery, VisitId id) {
  Sql query(gallery,
            "SELECT vector, encoder, jpeg FROM visits JOIN visit_pictures ON visit = id "
            "WHERE id = ? AND expires > ?",
            id, milliseconds_of(timestamp_now()));
  if (!query.step()) throw InputError("the gallery has no visit {}", id);
  return {query.floats(0), query.text(1), query.text(2)};
}

void for_each_visit(const Gallery& gallery, const std::string& encoder,
                    const std::function<void(const VisitRow&, VectorView embedding)>& take) {
  for (Sql row(gallery,
               "SELECT id, iif(" + kVisitName +
                   " IS NULL, NULL, face), visitor, expires, iif(encoder = ?, vector, NULL) "
                   "FROM visits",
               encoder);
       row.step();) {
    take({row.integer(0), id_in(row, 1), id_in(row, 2), timestamp_in(row, 3)}, row.floats(4));
  }
}

void name_visits_by(Gallery& gallery, const Visit& visit, FaceId face) {
  Sql(gallery,
      "UPDATE visits SET face = ? WHERE id = ? OR (visitor = ? AND " + kVisitName + " IS NULL)",
      face, visit.id, visit.visitor)
      .run();
}

void set_visit_embedding(Gallery& gallery, VisitId id, const std::string& encoder,
                         const Vector& embedding) {
  Sql(gallery, "UPDATE visits SET encoder = ?, vector = ? WHERE id = ?", encoder,
      as_blob(embedding), id)
      .run();
}

void shorten_visits(Gallery& gallery, std::chrono::milliseconds kept) {
  Sql(gallery, "UPDATE visits SET expires = end + ?1 WHERE expires > end + ?1",
      std::int64_t{kept.count()})
      .run();
}

std::vector<VisitId> expired_visits(const Gallery& gallery) {
  return Sql(gallery, "SELECT id FROM visits WHERE expires <= ?", milliseconds_of(timestamp_now()))
      .all();
}

void drop_visit(Gallery& gallery, VisitId id) {
  Sql(gallery, "DELETE FROM visits WHERE id = ?", id).run();
}

}  // namespace facespan
