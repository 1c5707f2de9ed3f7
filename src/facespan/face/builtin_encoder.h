#pragma once

#include "facespan/face/encoder.h"

namespace facespan {

// HOG, LBP and Gabor descriptors of the face and its mirror image. Good for posed photos only.
class BuiltinEncoder : public Encoder {
 public:
  EncoderIdentity identity() const override { return {kBuiltin, "builtin-1"}; }
  Vector embed(const Image& photo, const Face& face) const override;
};

}  // namespace facespan
