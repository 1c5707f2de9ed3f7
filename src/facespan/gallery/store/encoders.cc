#include "facespan/gallery/store/encoders.h"

#include "facespan/face/match/calibrate.h"
#include "facespan/gallery/store/database.h"

namespace facespan {

void use_encoder(Gallery& gallery, const EncoderIdentity& identity) {
  gallery.check_encoder(identity);
  Sql(gallery, "DELETE FROM encoders WHERE in_use AND fingerprint != ?", identity.fingerprint)
      .run();
  Sql(gallery, "UPDATE encoders SET in_use = 1 WHERE id = ?", add_encoder(gallery, identity)).run();
}

EncoderId add_encoder(Gallery& gallery, const EncoderIdentity& identity) {
  return *Sql(gallery,
              "INSERT INTO encoders (name, fingerprint, in_use) VALUES (?1, ?2, 0) ON CONFLICT DO "
              "UPDATE SET name = ?1 RETURNING id",
              identity.name, identity.fingerprint)
              .first();
}

std::vector<FaceId> faces_not_embedded_by(const Gallery& gallery, EncoderId encoder,
                                          bool or_outdated) {
  return Sql(gallery,
             "SELECT id FROM faces WHERE NOT EXISTS (SELECT 1 FROM embeddings WHERE face = id AND "
             "encoder = ?) OR (outdated AND ?) ORDER BY media",
             encoder, or_outdated)
      .all();
}

bool set_embedding(Gallery& gallery, FaceId face, EncoderId encoder, const Vector& embedding) {
  return Sql(gallery, "INSERT OR REPLACE INTO embeddings SELECT id, ?, ? FROM faces WHERE id = ?",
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
