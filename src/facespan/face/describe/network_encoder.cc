#include "facespan/face/describe/network_encoder.h"

#include "facespan/face/describe/align.h"

namespace facespan {

EncoderIdentity NetworkEncoder::identity() const {
  return {network_.manifest().name, fingerprint(network_.manifest())};
}

Vector NetworkEncoder::embed(const Image& photo, const Face& face) const {
  const InputFormat& format = network_.manifest().input;
  const Image crop = aligned(photo, face.landmarks, format.landmarks, format.size);
  // The mirror image is a second view of the same person, and the mean of two is steadier.
  const Matrix views = network_.run_each(std::array{crop, mirrored(crop)});
  return (views.row(0).normalized() + views.row(1).normalized()).normalized();
}

}  // namespace facespan
