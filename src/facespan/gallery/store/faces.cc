#include "facespan/gallery/store/faces.h"

#include <map>

#include "facespan/gallery/store/database.h"
#include "facespan/gallery/store/files.h"
#include "facespan/gallery/store/pictures.h"
#include "facespan/media/dates.h"

namespace facespan {
namespace {

std::vector<Place> places_in(const Gallery& gallery, const std::string& table, MediaId media) {
  return Sql(gallery,
             "SELECT x, y, width, height, start, end, filed_as FROM " + table + " WHERE media = ?",
             media)
      .rows([](const Sql& row) { return Place{row.box(0), row.span(4), row.optional_text(6)}; });
}

std::optional<double> start_of(const std::optional<TimeSpan>& span) {
  return span ? std::optional(span->start) : std::nullopt;
}

std::optional<double> end_of(const std::optional<TimeSpan>& span) {
  return span ? std::optional(span->end) : std::nullopt;
}

}  // namespace

FaceId add_face(Gallery& gallery, MediaId media, const NewFace& face,
                std::optional<FaceId> former_id) {
  const auto& [box, confidence, landmarks, quality] = face.face;
  const FaceId id =
      *Sql(gallery,
           "INSERT INTO faces (id, media, x, y, width, height, confidence, landmarks, quality, "
           "sharpness, time, start, end, version) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, "
           "?) "
           "RETURNING id",
           former_id, media, box.x, box.y, box.width, box.height, confidence, as_blob(landmarks),
           quality.score, quality.sharpness, face.span ? std::optional(face.time) : std::nullopt,
           start_of(face.span), end_of(face.span), face.version)
           .first();
  Sql(gallery,
      "INSERT INTO embeddings SELECT ?, id, ?2 FROM encoders WHERE in_use AND length(?2) > 0", id,
      as_blob(face.embedding))
      .run();
  store_picture(gallery, id, media, face.picture);
  return id;
}

std::vector<StoredFace> Gallery::faces(std::span<const FaceId> ids) const {
  const Snapshot snapshot(*this);
  const std::string query =
      "SELECT media, x, y, width, height, confidence, landmarks, quality, sharpness, time, start, "
      "end, (SELECT " +
      kDate +
      " FROM media WHERE id = faces.media), "
      "(SELECT born FROM births WHERE name_key = faces.name_key), " +
      kLabelColumns + " FROM faces WHERE id = ?";
  std::vector<StoredFace> found;
  for (const FaceId id : ids) {
    Sql row(*this, query, id);
    if (!row.step()) throw InputError("the gallery has no face {}", id);
    StoredFace face{.id = id,
                    .media = row.integer(0),
                    .paths = paths_of(*this, row.integer(0)),
                    .face = {row.box(1), row.real(5), {}, {row.real(7)}},
                    .span = row.span(10),
                    .time = row.number(9),
                    .label = label_in(row, 14),
                    .taken = row.text(12),
                    .age = months_of_age(row.text(13), row.text(12))};
    if (!row.is_null(8)) face.face.quality.sharpness = row.real(8);
    const auto points = row.floats(6);
    for (Index i = 0; i < std::min<Index>(points.size() / 2, 5); ++i) {
      face.face.landmarks[i] = {points(2 * i), points(2 * i + 1)};
    }
    found.push_back(std::move(face));
  }
  return found;
}

bool may_have_label_at(const Gallery& gallery, cv::Size photo, const Box& box) {
  return Sql(gallery,
             "SELECT count(*) = 64 OR max(is_labelled AND width = ?4 AND height = ?5) FROM "
             "(SELECT media, name IS NOT NULL OR refused IS NOT NULL AS is_labelled FROM faces "
             "WHERE x BETWEEN ?1 - ?3 AND ?1 + ?3 AND y BETWEEN ?2 - ?3 AND ?2 + ?3 LIMIT 64) "
             "CROSS JOIN media ON id = media",
             box.x, box.y, box.width / 3, photo.width, photo.height)
             .first() == 1;
}

std::int64_t count_faces(const Gallery& gallery) {
  return *Sql(gallery, "SELECT count(*) FROM faces").first();
}

std::int64_t count_unnamed_faces(const Gallery& gallery) {
  return *Sql(gallery, "SELECT count(*) FROM faces WHERE name_key IS NULL").first();
}

std::vector<FaceId> all_faces_in(const Gallery& gallery, MediaId media) {
  return Sql(gallery, "SELECT id FROM faces WHERE media = ?", media).all();
}

std::vector<StoredFace> faces_at(const Gallery& gallery, MediaId media, const Box& box) {
  std::multimap<float, FaceId, std::greater<>> near;
  for (Sql query(gallery, "SELECT id, x, y, width, height FROM faces WHERE media = ?", media);
       query.step();) {
    const float shared = overlap(query.box(1), box);
    if (shared >= kSameFace) near.emplace(shared, query.integer(0));
  }
  const auto ids = near | std::views::values;
  return gallery.faces(std::vector(ids.begin(), ids.end()));
}

std::vector<FaceId> touched_faces_in(const Gallery& gallery, MediaId media) {
  return Sql(gallery, "SELECT id FROM faces WHERE media = ? AND " + kTouched, media).all();
}

std::vector<FaceId> orphaned_faces_in(const Gallery& gallery, MediaId media) {
  return Sql(gallery,
             "SELECT id FROM faces WHERE media = ?1 AND NOT EXISTS (SELECT 1 FROM files WHERE "
             "media = ?1)",
             media)
      .all();
}

bool has_named_face(const Gallery& gallery, MediaId media) {
  return Sql(gallery, "SELECT 1 FROM faces WHERE media = ? AND name IS NOT NULL", media).step();
}

std::set<std::string> names_in(const Gallery& gallery, MediaId media) {
  std::set<std::string> names;
  for (Sql row(gallery, "SELECT name FROM faces WHERE media = ? AND name IS NOT NULL", media);
       row.step();)
    names.insert(row.text(0));
  return names;
}

bool shares_photo_with(const Gallery& gallery, FaceId face, const std::string& name) {
  return Sql(gallery,
             "SELECT 1 FROM faces AS own JOIN faces AS other USING (media) "
             "WHERE own.id = ? AND own.time IS NULL AND +other.name_key = ?",
             face, name_key(name))
      .step();
}

bool is_selfie(const Gallery& gallery, FaceId face) {
  return Sql(gallery,
             "SELECT 1 FROM faces JOIN media ON media = media.id WHERE faces.id = ? AND "
             "filed_as IS NOT NULL AND (NOT scanned OR face_count = 1)",
             face)
      .step();
}

std::vector<FaceId> best_faces_of(const Gallery& gallery, const std::string& name) {
  return Sql(gallery,
             "SELECT id FROM faces WHERE name_key = ? AND "
             "EXISTS (SELECT 1 FROM files WHERE media = faces.media) ORDER BY quality DESC, id",
             name_key(name))
      .all();
}

void drop_if_untouched(Gallery& gallery, FaceId face) {
  Sql(gallery, "DELETE FROM faces WHERE id = ? AND NOT " + kTouched, face).run();
}

void record_successor(Gallery& gallery, FaceId face, FaceId heir) {
  Sql(gallery, "UPDATE faces SET successor = ? WHERE id = ?", heir, face).run();
}

TouchedFaces touched_faces(const Gallery& gallery, MediaId media) {
  const Snapshot snapshot(gallery);
  TouchedFaces photo{
      .paths = Sql(gallery, "SELECT path FROM files WHERE media = ?", media).rows(path_in)};
  for (Sql query(gallery,
                 "SELECT id, confidence = 1 FROM faces WHERE media = ? AND successor IS NULL AND " +
                     kTouched,
                 media);
       query.step();) {
    photo.faces.push_back(query.integer(0));
    photo.has_drawn_face |= query.integer(1) != 0;
  }
  return photo;
}

std::vector<MediaId> touched_media(const Gallery& gallery, const Path& root) {
  return Sql(gallery,
             "SELECT media FROM files CROSS JOIN faces USING (media) WHERE successor IS NULL AND " +
                 kAtOrBelow + " AND " + kTouched,
             root)
      .all();
}

bool Place::holds(const Box& other, const std::optional<double>& time) const {
  const bool at_once = !span || !time || (span->start <= *time && *time < span->end);
  return at_once && overlap(box, other) >= kSameFace;
}

std::vector<Place> face_places(const Gallery& gallery, MediaId media) {
  return places_in(gallery, "faces", media);
}

std::vector<Place> erased_places(const Gallery& gallery, MediaId media) {
  return places_in(gallery, "erased", media);
}

void add_erased_place(Gallery& gallery, MediaId media, const Place& place) {
  const auto& [box, span, filed_as] = place;
  Sql(gallery, "INSERT INTO erased VALUES (?, ?, ?, ?, ?, ?, ?, ?)", media, box.x, box.y, box.width,
      box.height, start_of(span), end_of(span), filed_as)
      .run();
  blank_in_pictures(gallery, media, {&place, 1});
}

void lift_erasure(Gallery& gallery, MediaId media, const Box& box) {
  const auto erased =
      Sql(gallery, "SELECT rowid, x, y, width, height FROM erased WHERE media = ?", media)
          .rows([](const Sql& row) { return std::pair(row.integer(0), row.box(1)); });
  for (const auto& [row, place] : erased) {
    if (overlap(place, box) >= kSameFace)
      Sql(gallery, "DELETE FROM erased WHERE rowid = ?", row).run();
  }
}

std::optional<MediaId> erase_face(Gallery& gallery, FaceId face, const std::string& key) {
  Sql erased(gallery,
             "DELETE FROM faces WHERE id = ? AND coalesce(name_key = ?, 1) RETURNING media, x, y, "
             "width, height, start, end, filed_as",
             face, key);
  const auto rows = erased.rows([](const Sql& row) {
    return std::pair(row.integer(0), Place{row.box(1), row.span(5), row.optional_text(7)});
  });
  if (rows.empty()) return std::nullopt;
  add_erased_place(gallery, rows[0].first, rows[0].second);
  return rows[0].first;
}

std::vector<ErasedBox> erased_after(const Gallery& gallery, std::int64_t number) {
  return Sql(gallery,
             "SELECT rowid, media, x, y, width, height FROM erased WHERE rowid > ? ORDER BY 1",
             number)
      .rows([](const Sql& row) { return ErasedBox{row.integer(0), row.integer(1), row.box(2)}; });
}

}  // namespace facespan
