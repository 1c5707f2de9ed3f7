#include "facespan/gallery/store/encoders.h"

#include "facespan/face/match/calibrate.h"
#include "facespan/gallery/contents.h"
#include "facespan/gallery/store/database.h"
#include "facespan/gallery/store/transaction.h"

namespace facespan {

void use_encoder(Gallery& gallery, const EncoderIdentity& identity) {
  gallery.check_encoder(identity);
  Sql(gallery, "DELETE FROM encoders WHERE in_use AND fingerprint != ?", identity.fingerprint)
      .run();
  Sql(gallery, "UPDATE encoders SET in_use = 1 WHERE id = ?", add_encoder(gallery, identity)).run();
}

EncoderId add_encoder(Gallery& gallery, const EncoderIdentity& identity) {
  EncoderId id = 0;
  transact(gallery, [&] {
    id = *Sql(gallery,
              "INSERT INTO encoders (name, fingerprint, in_use) VALUES (?1, ?2, 0) ON CONFLICT DO "
              "UPDATE SET name = ?1 RETURNING id",
              identity.name, identity.fingerprint)
              .first();
  });
  return id;
}

std::vector<FaceId> faces_not_embedded_by(const Gallery& gallery, EncoderId encoder,
                                          bool or_stale) {
  return Sql(gallery,
             "SELECT id FROM faces WHERE NOT EXISTS (SELECT 1 FROM embeddings WHERE face = id AND "
             "encoder = ?) OR version < ? ORDER BY media",
             encoder, or_stale ? NewFace::kVersion : 0)
      .all();
}

bool set_embedding(Gallery& gallery, FaceId face, EncoderId encoder, const Vector& embedding,
                   bool may_replace) {
  return Sql(gallery,
             fmt::format("INSERT OR {} INTO embeddings SELECT id, ?, ? FROM faces WHERE id = ?",
                         may_replace ? "REPLACE" : "IGNORE"),
             encoder, as_blob(embedding), face)
             .run() > 0;
}

void keep_only_encoder(Gallery& gallery, EncoderId encoder) {
  Sql(gallery, "DELETE FROM encoders WHERE id != ?", encoder).run();
  Sql(gallery, "UPDATE encoders SET in_use = 1").run();
  Sql(gallery,
      "DELETE FROM calibrations WHERE fingerprint NOT IN (SELECT fingerprint FROM encoders)")
      .run();
}

std::optional<Calibration> stored_calibration(const Gallery& gallery,
                                              const EncoderIdentity& encoder) {
  Sql query(gallery, "SELECT data FROM calibrations WHERE fingerprint = ?", encoder.fingerprint);
  return query.step() ? std::optional(Calibration::decode(query.text(0))) : std::nullopt;
}

void set_calibration(Gallery& gallery, const EncoderIdentity& encoder,
                     const Calibration& calibration) {
  Sql(gallery, "INSERT OR REPLACE INTO calibrations VALUES (?, ?)", encoder.fingerprint,
      as_blob(calibration.encoded()))
      .run();
}

void adopt_calibration(const Gallery& gallery, const EncoderIdentity& encoder,
                       const Calibration& calibration) try {
  const std::optional<Calibration> stored = stored_calibration(gallery, encoder);
  if (stored && (!is_outdated(*stored) || is_outdated(calibration))) return;
  Sql(gallery, "INSERT OR REPLACE INTO calibrations VALUES (?, ?)", encoder.fingerprint,
      as_blob(calibration.encoded()))
      .run();
} catch (const SQLite::Exception&) {
  return;  // A gallery that cannot be written is still searched, and the next use tries again.
}

}  // namespace facespan
