#include "facespan/face/match/verifier.h"

#include "facespan/face/describe/quality.h"

namespace facespan {

Verdict verify_faces(const EmbeddedFace& first, const EmbeddedFace& second, const MatchRule& rule) {
  const PairScore comparison = rule.compare(first.embedding, second.embedding);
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
