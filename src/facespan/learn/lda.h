#pragma once

#include <optional>

#include "facespan/learn/components.h"
#include "facespan/learn/labels.h"
#include "facespan/learn/linear_map.h"

namespace facespan {

struct LdaOptions {
  Components components;  // There is one fewer than classes.

  // From 0 to 1: how far the within-class scatter is blended towards a sphere of the same size.
  // Unset, it is 0 where there are rows enough to measure that scatter, and else estimated.
  std::optional<double> shrinkage;

  void validate() const;
};

// Linear discriminants; on face crops, Fisherfaces (Belhumeur, Hespanha and Kriegman, 1997).
// Along each axis the (shrunk) variance within classes is 1.
class Lda {
 public:
  static Lda fit(MatrixView samples, const Labels& labels, const LdaOptions& options = {});

  [[nodiscard]] Matrix transform(MatrixView samples) const { return map_.apply(samples); }

  const Vector& mean() const { return map_.mean; }  // d
  const Matrix& axes() const { return map_.axes; }  // k x d

  // k, largest first: the scatter between classes over that within them.
  const Vector& separations() const { return separations_; }

  Tensors save() const;
  static Lda load(const Tensors& tensors);

 private:
  Lda() = default;

  LinearMap map_;
  Vector separations_;
};

}  // namespace facespan
