#pragma once

#include "facespan/core/files.h"
#include "facespan/face/face_reader.h"
#include "facespan/face/match_rule.h"

namespace facespan {

struct VerifierOptions {
  // The share of pairs of strangers that may pass as one person.
  double false_match_rate = kUsualPairRate;
};

struct Verdict {
  bool same = false;
  float similarity = 0;
  float threshold = 0;                // What these very two faces need.
  std::optional<std::string> reason;  // Why it cannot tell, if a face is too poor.
  std::array<Face, 2> faces;
};

// Says whether two photos show one person. Immutable, so threads may share one.
class Verifier {
 public:
  Verifier(FaceReader reader, const Calibration& calibration, const VerifierOptions& options = {});

  // By the main face of each. Throws PhotoError if one cannot be read or has no face.
  [[nodiscard]] Verdict compare(const Path& first, const Path& second) const;

  // The second step of that, for faces that were read already.
  [[nodiscard]] Verdict judge(const EmbeddedFace& first, const EmbeddedFace& second) const;

 private:
  FaceReader reader_;
  MatchRule rule_;
};

}  // namespace facespan
