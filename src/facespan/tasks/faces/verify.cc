#include "facespan/face/match/verifier.h"
#include "facespan/tasks/engine.h"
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
  const EmbeddedFace face = analyser.require_main_face(first.read(), first.name(0));
  return verify_faces(face, analyser.require_main_face(second.read(), second.name(1)), rule);
}

}  // namespace facespan
