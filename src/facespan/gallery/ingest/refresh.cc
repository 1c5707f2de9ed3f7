#include "facespan/gallery/ingest/refresh.h"

#include "facespan/face/describe/quality.h"
#include "facespan/face/match/calibrate.h"
#include "facespan/gallery/ingest/revisit.h"
#include "facespan/gallery/labels/versions.h"
#include "facespan/gallery/store/encoders.h"
#include "facespan/gallery/store/staleness.h"
#include "facespan/gallery/store/transaction.h"
#include "facespan/media/photo_batch.h"

namespace facespan {
namespace {

constexpr const char* kRefreshing = "Bringing the gallery up to date";

struct StaleMedia {
  MediaId id = 0;
  Path file;
  std::optional<double> seconds;
  std::vector<NewFace> faces;  // Their boxes alone.

  Content read() const {
    if (!seconds) return Content::of(read_reduced(file, {}), faces);
    const Tags tags = VideoReader(file).tags();
    return {.seconds = seconds, .taken = tags.taken, .capture = tags.capture};
  }
};

void renew_media(Gallery& gallery, std::span<const StaleMedia> stale) {
  Progress progress(kRefreshing, std::ssize(stale));
  Batch batch(gallery);
  batch.run([&] {
    for_each_readable(
        std::ssize(stale), progress, [&](Index i) { return stale[i].read(); },
        [&](Index i, const Content& content) {
          batch.add([&gallery, id = stale[i].id, content] { renew_content(gallery, id, content); });
        },
        [](Index, const std::string&) {});  // The next scan tries again.
  });
}

// Those that were found in the photo are kept, as a second look at a part of it does less well.
// Eyes that lie exactly level, or upright, were not found but put at their usual places in the box.
Face with_landmarks_for(const Detector& detector, const Face& stored, const Image& image) {
  const cv::Point2f between_eyes = stored.landmarks[1] - stored.landmarks[0];
  const bool were_found = between_eyes.x != 0 && between_eyes.y != 0;
  return were_found && detector.finds_landmarks() ? stored : detector.face_in(image, stored.box);
}

Reembedding renew_faces(Gallery& gallery, const FaceAnalyser& analyser, EncoderId encoder,
                        std::span<const FaceId> faces, const std::string& task, bool or_pictures) {
  Reembedding result;
  Batch batch(gallery);
  const FaceWork renew = [&](const StoredFace& stored, const Image& image) {
    const Face placed = with_landmarks_for(analyser.detector(), stored.face, image);
    NewFace face = NewFace::of(image, stored.face, analyser.encoder().embed(image, placed));
    face.face.quality = measure_quality(image, stored.face);
    return [&, stored, face] {
      batch.add([&, stored, face] {
        // An appearance's embedding is the mean of several frames, which one frame cannot better.
        const bool may_replace = !stored.span;
        result.embedded +=
            set_embedding(gallery, stored.id, encoder, face.embedding, may_replace) ? 1 : 0;
        if (!stored.paths.empty()) renew_face(gallery, stored.id, face);
      });
    };
  };
  batch.run([&] { result.skipped = revisit(gallery, faces, task, renew, or_pictures); });
  return result;
}

}  // namespace

void refresh(Gallery& gallery, const FaceAnalyser& analyser, const std::set<Path>& folders,
             const std::function<bool(const Path&)>& wanted) {
  std::vector<StaleMedia> media;
  std::vector<FaceId> faces;
  std::set<MediaId> listed_media;
  std::set<FaceId> listed_faces;
  for (const Path& folder : folders) {
    for (const auto& [id, path] : stale_media(gallery, folder)) {
      if (!wanted(path) || !is_unchanged(gallery, path) || !listed_media.insert(id).second)
        continue;
      media.push_back({id, path, gallery.media(id).seconds});
      for (const Box& box : boxes_in(gallery, id))
        media.back().faces.push_back({.face = {.box = box}});
    }
    for (const auto& [id, path] : stale_faces(gallery, folder)) {
      if (wanted(path) && listed_faces.insert(id).second) faces.push_back(id);
    }
  }
  if (!media.empty()) renew_media(gallery, media);
  if (faces.empty()) return;
  renew_faces(gallery, analyser, add_encoder(gallery, analyser.encoder().identity()), faces,
              kRefreshing, false);
}

Reembedding reembed(Gallery& gallery, const FaceAnalyser& analyser, bool without_missing) {
  const Calibration calibration =
      calibration_of(analyser);  // Refuses an encoder that does not work.
  const EncoderIdentity identity = analyser.encoder().identity();
  const EncoderId encoder = add_encoder(gallery, identity);
  Reembedding result =
      renew_faces(gallery, analyser, encoder, faces_not_embedded_by(gallery, encoder, true),
                  "Embedding", without_missing);
  result.encoder = identity.name;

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
