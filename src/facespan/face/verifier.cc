#include "facespan/face/verifier.h"

#include "facespan/face/calibrate.h"
#include "facespan/media/image_file.h"

namespace facespan {

Verifier::Verifier(FaceReader reader, const VerifierOptions& options) : reader_(std::move(reader)) {
  validate_false_match_rate(options.false_match_rate);
  threshold_ = calibration_of(reader_).pair_threshold(options.false_match_rate);
}

Verdict Verifier::compare(const Path& first, const Path& second) const {
  const auto embedding_of = [&](const Path& path) {
    const std::optional<Vector> embedding = reader_.read_main_face(read_image(path));
    if (!embedding) throw PhotoError(path, "no face was found");
    return *embedding;
  };
  const Vector embedding = embedding_of(first);
  const float similarity = std::min(embedding.dot(embedding_of(second)), 1.0F);
  return {.same = similarity >= threshold_, .similarity = similarity, .threshold = threshold_};
}

}  // namespace facespan
