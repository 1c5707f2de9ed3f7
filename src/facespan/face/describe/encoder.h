#pragma once

#include <memory>
#include <string>

#include "facespan/face/face.h"
#include "facespan/face/network_options.h"

namespace facespan {

struct Calibration;

struct EncoderIdentity {
  std::string name;         // By which it is opened again.
  std::string fingerprint;  // Equal only for encoders whose embeddings may be compared.
};

// Describes a face as a vector of unit length, its embedding. The dot product of two embeddings is
// their similarity. Immutable, so threads may share one.
class Encoder {
 public:
  virtual ~Encoder() = default;

  virtual EncoderIdentity identity() const = 0;
  virtual Vector embed(const Image& photo, const Face& face) const = 0;

  // Null unless it was calibrated when it was made, as a trained model is.
  virtual const Calibration* own_calibration() const { return nullptr; }
};

}  // namespace facespan
