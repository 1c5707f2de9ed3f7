#include "facespan/face/verifier.h"

#include "facespan/face/quality.h"
#include "facespan/media/image_file.h"

namespace facespan {

Verifier::Verifier(FaceReader reader, const Calibration& calibration,
                   const VerifierOptions& options)
    : reader_(std::move(reader)),
      rule_(MatchRule::for_pairs(calibration, options.false_match_rate)) {
  validate_false_match_rate(options.false_match_rate);
}

Verdict Verifier::compare(const Path& first, const Path& second) const {
  const EmbeddedFace face = reader_.require_main_face(read_image(first), first);
  return judge(face, reader_.require_main_face(read_image(second), second));
}

Verdict Verifier::judge(const EmbeddedFace& first, const EmbeddedFace& second) const {
  const PairScore comparison = rule_.compare(first.embedding, second.embedding);
  Verdict verdict{.same = comparison.passes(),
                  .similarity = comparison.similarity,
                  .threshold = comparison.threshold,
                  .faces = {first.face, second.face}};
  if (const auto* poor = std::ranges::find_if(verdict.faces, is_too_poor);
      poor != verdict.faces.end()) {
    verdict.same = false;
    verdict.threshold = 1;
    verdict.reason = fmt::format(
        "the {} face is {}", poor == verdict.faces.begin() ? "first" : "second", flaw_of(*poor));
  }
  return verdict;
}

}  // namespace facespan
