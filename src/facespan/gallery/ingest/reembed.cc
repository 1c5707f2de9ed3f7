#include "facespan/gallery/ingest/reembed.h"

#include "facespan/face/match/calibrate.h"
#include "facespan/gallery/ingest/revisit.h"
#include "facespan/gallery/store/encoders.h"
#include "facespan/gallery/store/transaction.h"

namespace facespan {
namespace {

// Those that were found in the photo are kept, as a second look at a part of it does less well.
// Eyes that lie exactly level, or upright, were not found but put at their usual places in the box.
Face with_landmarks_for(const Detector& detector, const Face& stored, const Image& image) {
  const cv::Point2f between_eyes = stored.landmarks[1] - stored.landmarks[0];
  const bool were_found = between_eyes.x != 0 && between_eyes.y != 0;
  return were_found && detector.finds_landmarks() ? stored : detector.face_in(image, stored.box);
}

}  // namespace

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
        const Face face = with_landmarks_for(analyser.detector(), stored.face, image);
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
