#include "facespan/core/parallel.h"
#include "facespan/face/match/verifier.h"
#include "facespan/tasks/engine.h"
#include "facespan/tasks/faces/embedded.h"
#include "facespan/tasks/recognizer.h"

namespace facespan {

Verdict Recognizer::verify(const Input& first, const Input& second, const VerifyOptions& options) {
  // Before any download.
  validate_false_match_rate(options.false_match_rate);
  for (const Input& photo : {first, second}) {
    if (!photo.is_in_memory()) check_photo_file(photo.path);
  }
  if (!engine_->path().empty()) gallery();

  const FaceAnalyser analyser = engine_->analyser();
  const auto rule = MatchRule::for_pairs(*engine_->calibration(), options.false_match_rate);
  check_embedded(*engine_, {first, second});
  std::vector<EmbeddedFace> faces;
  parallel_stream(
      2, [&](Index i) { return main_face_of(i == 0 ? first : second, i, analyser); },
      [&](Index, EmbeddedFace face) { faces.push_back(std::move(face)); });
  return verify_faces(faces[0], faces[1], rule);
}

}  // namespace facespan
