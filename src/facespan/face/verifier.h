#pragma once

#include "facespan/core/files.h"
#include "facespan/face/face_reader.h"

namespace facespan {

struct VerifierOptions {
  // The share of pairs of strangers that may pass as one person.
  double false_match_rate = 0.001;
};

struct Verdict {
  bool same = false;
  float similarity = 0;
  float threshold = 0;
};

// Says whether two photos show one person. Immutable, so threads may share one.
class Verifier {
 public:
  explicit Verifier(FaceReader reader, const VerifierOptions& options = {});

  // By the main face of each. Throws PhotoError if one cannot be read or has no face.
  [[nodiscard]] Verdict compare(const Path& first, const Path& second) const;

  // The two steps of that, for pictures in memory. `name` is what an error calls the photo.
  [[nodiscard]] Vector embed_main_face(const Image& photo, const Path& name) const;
  [[nodiscard]] Verdict judge(VectorView first, VectorView second) const;

 private:
  FaceReader reader_;
  float threshold_;
};

}  // namespace facespan
