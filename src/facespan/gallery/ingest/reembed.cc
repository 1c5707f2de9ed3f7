#include "facespan/gallery/ingest/reembed.h"

#include "facespan/face/match/calibrate.h"
#include "facespan/gallery/ingest/revisit.h"
#include "facespan/gallery/store/encoders.h"
#include "facespan/gallery/store/transaction.h"

namespace facespan {

Reembedding reembed(Gallery& gallery, const FaceAnalyser& analyser, bool without_missing) {
  constexpr std::size_t kFacesPerCommit = 64;
  const Calibration calibration =
      calibration_of(analyser);  // Refuses an encoder that does not work.
  const EncoderIdentity identity = analyser.encoder().identity();
  EncoderId encoder = 0;
  transact(gallery, [&] { encoder = add_encoder(gallery, identity); });

  Reembedding result{.encoder = identity.name};
  std::vector<std::pair<FaceId, Vector>> done;
  const auto commit = [&] {
    transact(gallery, [&] {
      for (const auto& [face, embedding] : std::exchange(done, {})) {
        result.embedded += set_embedding(gallery, face, encoder, embedding) ? 1 : 0;
      }
    });
  };
  result.skipped = revisit(
      gallery, faces_not_embedded_by(gallery, encoder, true), "Embedding",
      [&](const StoredFace& stored, const Image& image) {
        // The detector that goes with this encoder may know the landmarks better than the
        // old one.
        const Face face = analyser.detector().face_in(image, stored.face.box);
        return [&, id = stored.id, embedding = analyser.encoder().embed(image, face)] {
          done.emplace_back(id, embedding);
          if (done.size() >= kFacesPerCommit) commit();
        };
      },
      without_missing);
  commit();

  transact(gallery, [&] {
    result.missing = std::ssize(faces_not_embedded_by(gallery, encoder));
    const std::optional<EncoderIdentity> old = gallery.encoder();
    result.in_use =
        result.missing == 0 || without_missing || (old && old->fingerprint == identity.fingerprint);
    if (!result.in_use) return;
    keep_only_encoder(gallery, encoder);
    adopt_calibration(gallery, identity, calibration);
  });
  return result;
}

}  // namespace facespan
