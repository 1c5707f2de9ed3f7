#include "facespan/gallery/reembed.h"

#include "facespan/face/calibrate.h"
#include "facespan/gallery/records.h"
#include "facespan/gallery/revisit.h"

namespace facespan {

Reembedding reembed(Gallery& gallery, const FaceReader& reader, const ReembedOptions& options) {
  constexpr std::size_t kFacesPerCommit = 64;
  const Calibration calibration = calibration_of(reader);  // Refuses an encoder that does not work.
  const EncoderIdentity identity = reader.encoder().identity();
  std::int64_t encoder = 0;
  transact(gallery, [&] {
    encoder = *Sql(gallery,
                   "INSERT INTO encoders (name, fingerprint, in_use) VALUES (?1, ?2, 0) "
                   "ON CONFLICT DO UPDATE SET name = ?1 RETURNING id",
                   identity.name, identity.fingerprint)
                   .first();
  });
  const auto lacking = [&] {
    return Sql(gallery,
               "SELECT id FROM faces WHERE NOT EXISTS (SELECT 1 FROM embeddings WHERE face = id "
               "AND "
               "encoder = ?) ORDER BY media",
               encoder)
        .all();
  };

  Reembedding result;
  std::vector<std::pair<FaceId, Vector>> done;
  const auto commit = [&] {
    transact(gallery, [&] {
      Sql store(gallery,
                "INSERT OR IGNORE INTO embeddings SELECT id, ?, ? FROM faces WHERE id = ?");
      for (const auto& [face, embedding] : std::exchange(done, {})) {
        result.embedded += store.with(encoder, as_blob(embedding), face).exec();
      }
    });
  };
  result.skipped =
      revisit(gallery, lacking(), "Embedding", [&](const StoredFace& stored, const Image& image) {
        // The detector that goes with this encoder may know the landmarks better than the old one.
        const Face face = reader.detector().face_in(image, stored.face.box);
        return [&, id = stored.id, embedding = reader.encoder().embed(image, face)] {
          done.emplace_back(id, embedding);
          if (done.size() >= kFacesPerCommit) commit();
        };
      });
  commit();

  transact(gallery, [&] {
    result.missing = std::ssize(lacking());
    const std::optional<EncoderIdentity> old = gallery.encoder();
    result.in_use = result.missing == 0 || options.without_missing ||
                    (old && old->fingerprint == identity.fingerprint);
    if (!result.in_use) return;
    Sql(gallery, "DELETE FROM encoders WHERE id != ?", encoder).exec();
    Sql(gallery, "UPDATE encoders SET in_use = 1").exec();
    Sql(gallery, "DELETE FROM calibrations WHERE fingerprint != ?", identity.fingerprint).exec();
    gallery.adopt_calibration(identity, calibration);
  });
  return result;
}

}  // namespace facespan
