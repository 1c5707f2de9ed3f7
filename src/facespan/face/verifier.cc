#include "facespan/face/verifier.h"

#include "facespan/face/calibrate.h"
#include "facespan/media/image_file.h"

namespace facespan {

Verifier::Verifier(FaceReader reader, const VerifierOptions& options) : reader_(std::move(reader)) {
  validate_false_match_rate(options.false_match_rate);
  threshold_ = calibration_of(reader_).pair_threshold(options.false_match_rate);
}

Verdict Verifier::compare(const Path& first, const Path& second) const {
  const Vector embedding = embed_main_face(read_image(first), first);
  return judge(embedding, embed_main_face(read_image(second), second));
}

Vector Verifier::embed_main_face(const Image& photo, const Path& name) const {
  const std::optional<Vector> embedding = reader_.read_main_face(photo);
  if (!embedding) throw PhotoError(name, "no face was found");
  return *embedding;
}

Verdict Verifier::judge(VectorView first, VectorView second) const {
  const float similarity = std::min(first.dot(second), 1.0F);
  return {.same = similarity >= threshold_, .similarity = similarity, .threshold = threshold_};
}

}  // namespace facespan
