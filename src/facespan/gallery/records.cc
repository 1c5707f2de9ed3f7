#include "facespan/gallery/records.h"

#include "facespan/core/json.h"
#include "facespan/core/text.h"

namespace facespan {
namespace {

std::optional<std::string> refusals_text(const Label& label) {
  return label.refused.empty() ? std::nullopt : std::optional(Json(label.refused).dump());
}

}  // namespace

void use_encoder(Gallery& gallery, const EncoderIdentity& identity) {
  gallery.check_encoder(identity);
  Sql(gallery, "DELETE FROM encoders WHERE in_use AND fingerprint != ?", identity.fingerprint)
      .exec();
  Sql(gallery,
      "INSERT INTO encoders (name, fingerprint, in_use) VALUES (?1, ?2, 1) "
      "ON CONFLICT DO UPDATE SET name = ?1, in_use = 1",
      identity.name, identity.fingerprint)
      .exec();
}

MediaId store_media(Gallery& gallery, const Content& content) {
  return *Sql(gallery,
              "INSERT INTO media (fingerprint, width, height, seconds, face_count, hash) "
              "VALUES (?, ?, ?, ?, ?5, nullif(?6, x'')) ON CONFLICT DO UPDATE SET face_count = "
              "max(face_count, ?5), "
              "hash = coalesce(hash, excluded.hash) RETURNING id",
              content.fingerprint, content.size.width, content.size.height, content.seconds,
              content.face_count, as_blob(content.hash))
              .first();
}

bool is_deleted(const Path& file) {
  std::error_code error;
  return std::filesystem::symlink_status(file, error).type() ==
             std::filesystem::file_type::not_found &&
         !std::filesystem::is_empty(file.parent_path(), error) && !error;
}

void unlink_deleted_files(Gallery& gallery, MediaId media) {
  // A few at a time, or a thousand copies of one photo would cost a million looks.
  std::vector<std::string> gone;
  for (Sql files(gallery, "SELECT path FROM files WHERE media = ? ORDER BY rowid LIMIT 8", media);
       files.executeStep();) {
    if (is_deleted(files.text(0))) gone.push_back(files.text(0));
  }
  for (const std::string& path : gone)
    Sql(gallery, "DELETE FROM files WHERE path = ?", path).exec();
}

std::optional<MediaId> link_file(Gallery& gallery, const FileStamp& file, const std::string& sha256,
                                 MediaId media) {
  const std::string& path = file.path.native();
  const auto before =
      Sql(gallery, "SELECT media FROM files WHERE path = ? AND media != ?", path, media).first();
  unlink_deleted_files(gallery, media);
  Sql(gallery,
      "INSERT OR REPLACE INTO files VALUES (?1, ?2, ?, ?, ?, (SELECT search FROM files WHERE media "
      "= ?2 ORDER BY path != ?1))",
      path, media, sha256, file.bytes, file.modified)
      .exec();
  return before;
}

void drop_if_abandoned(Gallery& gallery, MediaId media) {
  if (Sql(gallery, "SELECT 1 FROM files WHERE media = ?", media).first()) return;
  Sql(gallery,
      "DELETE FROM faces WHERE media = ? AND (NOT " + kTouched +
          " OR EXISTS (SELECT 1 FROM faces AS heir WHERE heir.id = faces.successor AND heir.name "
          "IS faces.name AND heir.refused IS faces.refused AND heir.state = faces.state))",
      media)
      .exec();
  Sql(gallery, "UPDATE media SET scanned = 0 WHERE id = ?", media).exec();
  Sql(gallery,
      "DELETE FROM media WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM faces WHERE media = ?1) "
      "AND NOT EXISTS (SELECT 1 FROM erased WHERE media = ?1)",
      media)
      .exec();
}

FaceId add_face(Gallery& gallery, MediaId media, const NewFace& face) {
  const Box& box = face.face.box;
  const FaceId id =
      *Sql(gallery,
           "INSERT INTO faces (media, x, y, width, height, confidence, landmarks, quality, "
           "sharpness) "
           "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
           media, box.x, box.y, box.width, box.height, face.face.confidence,
           as_blob(face.face.landmarks), face.face.quality.score, face.face.quality.sharpness)
           .first();
  if (face.span) {
    Sql(gallery, "UPDATE faces SET time = ?, start = ?, end = ? WHERE id = ?", face.time,
        face.span->start, face.span->end, id)
        .exec();
  }
  Sql(gallery, "INSERT INTO embeddings SELECT ?, id, ? FROM encoders WHERE in_use", id,
      as_blob(face.embedding))
      .exec();
  Sql(gallery, "INSERT INTO pictures VALUES (?, ?)", id, as_blob(face.picture)).exec();
  return id;
}

void lift_erasure(Gallery& gallery, MediaId media, const Box& box) {
  std::vector<std::int64_t> rows;
  for (Sql query(gallery, "SELECT rowid, x, y, width, height FROM erased WHERE media = ?", media);
       query.executeStep();) {
    if (overlap(query.box(1), box) >= kSameFace) rows.push_back(query.integer(0));
  }
  for (const std::int64_t row : rows)
    Sql(gallery, "DELETE FROM erased WHERE rowid = ?", row).exec();
}

std::vector<StoredFace> faces_at(const Gallery& gallery, MediaId media, const Box& box) {
  std::multimap<float, FaceId, std::greater<>> near;
  for (Sql query(gallery, "SELECT id, x, y, width, height FROM faces WHERE media = ?", media);
       query.executeStep();) {
    const float shared = overlap(query.box(1), box);
    if (shared >= kSameFace) near.emplace(shared, query.integer(0));
  }
  const auto ids = near | std::views::values;
  return gallery.faces(std::vector(ids.begin(), ids.end()));
}

std::vector<FaceId> faces_refusing(const Gallery& gallery, const std::string& name) {
  return Sql(gallery,
             "SELECT faces.id FROM faces, json_each(refused) WHERE refused IS NOT NULL AND value = "
             "?",
             name_key(name))
      .all();
}

Label label_in(const Sql& row, int first_column) {
  Label label{.state = static_cast<FaceState>(row.integer(first_column + 2)),
              .cluster = row.integer(first_column + 3),
              .pinned = row.integer(first_column + 4) != 0};
  if (!row.isColumnNull(first_column)) label.name = row.text(first_column);
  if (!row.isColumnNull(first_column + 1)) {
    Json::parse(row.text(first_column + 1)).get_to(label.refused);
  }
  return label;
}

LabelWriter::LabelWriter(Gallery& gallery)
    : gallery_(gallery),
      present_(gallery, "UPDATE faces SET (name_key, " + kLabelColumns +
                            ") = (?, ?, ?, ?, ?, ?) WHERE id = ?"),
      former_(gallery, "INSERT OR REPLACE INTO former_labels VALUES (?, ?, ?, ?, ?, ?, ?)") {}

void LabelWriter::write(FaceId face, const Label& label) {
  std::optional<std::string> key;
  std::optional<std::string> name;
  if (label.name) {
    key = name_key(*label.name);
    name = gallery_.spelling_of(*label.name).value_or(clean_name(*label.name));
  }
  present_
      .with(key, name, refusals_text(label), label.state,
            name ? ClusterId{0} : std::max<ClusterId>(label.cluster, 0), label.pinned && !name,
            face)
      .exec();
}

void LabelWriter::write_former(std::int64_t edit, FaceId face, const Label& label) {
  former_
      .with(edit, face, label.name, refusals_text(label), label.state, label.cluster, label.pinned)
      .exec();
}

void check_embedding_length(const Gallery& gallery, Index length, Index expected) {
  if (length == expected) return;
  throw InputError("the gallery {} is damaged: its embeddings differ in length", gallery.path());
}

Matrix embeddings_of(const Gallery& gallery, std::span<const FaceId> faces) {
  const Snapshot snapshot(gallery);
  Sql query(gallery, "SELECT vector FROM " + kEmbeddings + " WHERE face = ?");
  Matrix embeddings(faces.size(), 0);
  for (Index row = 0; row < embeddings.rows(); ++row) {
    if (!query.with(faces[row]).executeStep()) continue;
    const auto embedding = query.floats(0);
    if (embeddings.cols() == 0) embeddings.setZero(embeddings.rows(), embedding.size());
    check_embedding_length(gallery, embedding.size(), embeddings.cols());
    embeddings.row(row) = embedding;
  }
  return embeddings;
}

}  // namespace facespan
