#pragma once

#include <vector>

#include "facespan/face/describe/encoder.h"

namespace facespan {

// How the HOG, LBP and Gabor descriptors of a face's box differ from those of an average face.
// Good for posed photos only.
class BuiltinEncoder : public Encoder {
 public:
  // Takes the average face from one photo each of the first 20 demo people.
  BuiltinEncoder();

  EncoderIdentity identity() const override { return {kBuiltin, "builtin-1"}; }
  Vector embed(const Image& photo, const Face& face) const override;

 private:
  // What one descriptor is like over many faces.
  struct Norm {
    Vector mean;
    Vector spread;
    Matrix nuisances;  // Orthonormal rows: directions that tell of the photo, not the person.
  };

  std::vector<Norm> norms_;
};

}  // namespace facespan
