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

// From the first column. A `length` of zero becomes its own.
Eigen::Map<const Vector> embedding_in(const Sql& row, const Gallery& gallery, Index& length) {
  const auto embedding = row.floats(0);
  if (length == 0) length = embedding.size();
  if (length == embedding.size()) return embedding;
  throw InputError("the gallery {} is damaged: its embeddings differ in length", gallery.path());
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

std::vector<FaceId> usable_faces_of(const Gallery& gallery, const std::string& name) {
  return Sql(gallery, "SELECT id FROM faces WHERE name_key = ? AND quality >= ?", name_key(name),
             kLeastQuality)
      .all();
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
  Sql query(gallery,
            "SELECT vector, id, " + kLabelColumns + kEmbeddedFaces +
                "+name_key IS NULL AND state = 0 AND quality >= ? AND "
                "EXISTS (SELECT 1 FROM files WHERE media = faces.media)",
            kLeastQuality);
  for (bool has_row = query.step(); has_row;) {
    UnnamedFaces batch{.embeddings = Matrix(kBatch, length)};
    for (; has_row && std::ssize(batch.ids) < kBatch; has_row = query.step()) {
      batch.embeddings.row(std::ssize(batch.ids)) = embedding_in(query, gallery, length);
      batch.ids.push_back(query.integer(1));
      batch.labels.push_back(label_in(query, 2));
    }
    batch.embeddings.conservativeResize(std::ssize(batch.ids), length);
    take(batch);
  }
}

void for_each_named_embedding(
    const Gallery& gallery, const std::optional<std::string>& only,
    const std::function<void(const std::string& key, const std::string& name, VectorView)>& take) {
  Index length = 0;
  for (Sql query(gallery,
                 "SELECT vector, name_key, name" + kEmbeddedFaces + named("name_key", only) +
                     " AND quality >= ?2",
                 only, kLeastQuality);
       query.step();) {
    take(query.text(1), query.text(2), embedding_in(query, gallery, length));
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
