#pragma once

#include "facespan/learn/tensors.h"

namespace facespan {

// x -> (x - mean) axes' + offset. Subtracting the mean first keeps single precision accurate.
struct LinearMap {
  Vector mean;    // d
  Matrix axes;    // k x d
  Vector offset;  // k

  [[nodiscard]] Matrix apply(MatrixView samples) const;  // m x d -> m x k

  Tensors save() const;
  static LinearMap load(const Tensors& tensors);
};

}  // namespace facespan
