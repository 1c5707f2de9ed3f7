#pragma once

#include "facespan/learn/tensors.h"

namespace facespan {

// Gives each column the mean 0 and the variance 1. A constant column becomes 0.
class Standardizer {
 public:
  static Standardizer fit(MatrixView samples);

  [[nodiscard]] Matrix transform(MatrixView samples) const;

  Tensors save() const;
  static Standardizer load(const Tensors& tensors);

 private:
  Standardizer() = default;

  Vector mean_;
  Vector scale_;
};

}  // namespace facespan
