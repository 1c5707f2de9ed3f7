#include "facespan/gallery/store/embeddings.h"

#include "facespan/face/describe/quality.h"
#include "facespan/gallery/store/database.h"

namespace facespan {
namespace {

// A "+" before a column keeps SQLite from its index. Reading most faces is far quicker in the order
// of the file.
const std::string kEmbeddedFaces = " FROM faces JOIN " + kEmbeddings + " ON face = id WHERE ";

std::string named(const std::string& column, const std::optional<std::string>& only) {
  return only ? column + " = ?1" : "+" + column + " IS NOT NULL";
}

// The date of a face's photo. It is looked up only if there are such rows, to save that time.
std::string date_if_any(const std::string& rows) {
  return fmt::format(
      "CASE WHEN EXISTS (SELECT 1 FROM {}) THEN "
      "(SELECT {} FROM media WHERE id = faces.media) END",
      rows, kDate);
}

// From the first column. A `length` of zero becomes its own.
Eigen::Map<const Vector> embedding_in(const Sql& row, const Gallery& gallery, Index& length) {
  const auto embedding = row.floats(0);
  if (length == 0) length = embedding.size();
  if (length == embedding.size()) return embedding;
  throw InputError("the gallery {} is damaged: its embeddings differ in length", gallery.path());
}

std::string unnamed_faces_where(const std::string& condition) {
  return "SELECT vector, id, " + date_if_any("births") + ", " + kLabelColumns + kEmbeddedFaces +
         "+name_key IS NULL AND quality >= ?1 AND " + condition;
}

// From a row of that query. The matrix has room for it.
void add_unnamed_face(const Sql& row, const Gallery& gallery, UnnamedFaces& faces) {
  Index length = faces.embeddings.cols();
  faces.embeddings.row(std::ssize(faces.ids)) = embedding_in(row, gallery, length);
  faces.ids.push_back(row.integer(1));
  faces.taken.push_back(period_of(row.text(2)));
  faces.labels.push_back(label_in(row, 3));
}

}  // namespace

Matrix embeddings_of(const Gallery& gallery, std::span<const FaceId> faces) {
  const Snapshot snapshot(gallery);
  const std::string text = "SELECT vector FROM " + kEmbeddings + " WHERE face = ?";
  Matrix embeddings(faces.size(), 0);
  Index length = 0;
  for (Index row = 0; row < embeddings.rows(); ++row) {
    Sql query(gallery, text, faces[row]);
    if (!query.step()) continue;
    const auto embedding = embedding_in(query, gallery, length);
    if (embeddings.cols() == 0) embeddings.setZero(embeddings.rows(), length);
    embeddings.row(row) = embedding;
  }
  return embeddings;
}

Matrix embeddings_of(const Gallery& gallery, std::span<const StoredFace> faces) {
  std::vector<FaceId> ids(faces.size());
  std::ranges::transform(faces, ids.begin(), &StoredFace::id);
  return embeddings_of(gallery, ids);
}

bool can_be_compared(const Gallery& gallery, const std::string& name) {
  return Sql(gallery, "SELECT 1" + kEmbeddedFaces + "name_key = ? AND quality >= ?", name_key(name),
             kLeastQuality)
      .step();
}

void for_each_embedding(const Gallery& gallery, Index length,
                        const std::function<void(FaceId, VectorView)>& take) {
  for (Sql query(gallery, "SELECT vector, face FROM " + kEmbeddings); query.step();) {
    take(query.integer(1), embedding_in(query, gallery, length));
  }
}

void for_each_embedding_in_photos(const Gallery& gallery, Index length,
                                  const std::function<void(MediaId, VectorView)>& take) {
  for (Sql query(gallery,
                 "SELECT vector, media" + kEmbeddedFaces +
                     "time IS NULL AND EXISTS (SELECT 1 FROM files WHERE media = faces.media)");
       query.step();) {
    take(query.integer(1), embedding_in(query, gallery, length));
  }
}

void for_each_unnamed_batch(const Gallery& gallery, Index length,
                            const std::function<void(const UnnamedFaces&)>& take) {
  constexpr Index kBatch = 256;  // Enough rows for one product to pay.
  Sql query(
      gallery,
      unnamed_faces_where("state = 0 AND EXISTS (SELECT 1 FROM files WHERE media = faces.media)"),
      kLeastQuality);
  for (bool has_row = query.step(); has_row;) {
    UnnamedFaces batch{.embeddings = Matrix(kBatch, length)};
    for (; has_row && std::ssize(batch.ids) < kBatch; has_row = query.step())
      add_unnamed_face(query, gallery, batch);
    batch.embeddings.conservativeResize(std::ssize(batch.ids), length);
    take(batch);
  }
}

UnnamedFaces unnamed_among(const Gallery& gallery, std::span<const FaceId> faces, Index length) {
  const std::string text = unnamed_faces_where("id = ?2");
  UnnamedFaces found{.embeddings = Matrix(faces.size(), length)};
  for (const FaceId face : faces) {
    if (Sql query(gallery, text, kLeastQuality, face); query.step())
      add_unnamed_face(query, gallery, found);
  }
  found.embeddings.conservativeResize(std::ssize(found.ids), length);
  return found;
}

void for_each_named_embedding(const Gallery& gallery, const std::optional<std::string>& only,
                              const std::function<void(const NamedEmbedding&)>& take) {
  Index length = 0;
  for (Sql query(gallery,
                 "SELECT vector, id, name_key, name, " +
                     date_if_any("births WHERE name_key = faces.name_key") + kEmbeddedFaces +
                     named("name_key", only) + " AND quality >= ?2 ORDER BY id",
                 only, kLeastQuality);
       query.step();) {
    take({query.integer(1), query.text(2), query.text(3), period_of(query.text(4)),
          embedding_in(query, gallery, length)});
  }
}

void for_each_bystander(
    const Gallery& gallery, const std::optional<std::string>& only,
    const std::function<void(const std::string& own, const std::optional<std::string>& other,
                             FaceId other_face)>& take) {
  // A face that was enrolled under two names has two rows in one place.
  constexpr const char* kFacesSeenAtOnce = R"(
    SELECT own.name_key, other.name_key, other.id
    FROM faces AS own JOIN faces AS other USING (media)
    WHERE other.name_key IS NOT own.name_key
      AND (other.name_key IS NOT NULL OR (other.state != ?2 AND other.quality >= ?3))
      AND (own.time IS NULL OR (own.start < other.end AND other.start < own.end))
      AND abs(own.x - other.x) + abs(own.y - other.y) > own.width / 2 AND )";
  for (Sql query(gallery, kFacesSeenAtOnce + named("own.name_key", only), only,
                 FaceState::kNotAFace, kLeastQuality);
       query.step();) {
    take(query.text(0), query.optional_text(1), query.integer(2));
  }
}

}  // namespace facespan
