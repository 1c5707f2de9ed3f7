#pragma once

#include "facespan/learn/labels.h"
#include "facespan/learn/ridge.h"

namespace facespan {

// Turns classes into targets for regression, and its outputs back into scores.
struct TargetCodes {
  // Two classes share one output, with `off` for the first and `on` for the second. More have an
  // output each, with `on` for its class and `off` for the rest.
  float off = -1;
  float on = 1;

  void validate() const;

  Matrix encode(const Labels& labels) const;

  // For two classes, the margin from the midpoint of the codes, at which each code lies at 1.
  // For more, the softmax of those margins.
  Matrix scores(MatrixView outputs) const;
};

struct RidgeClassifierOptions {
  RidgeOptions ridge;
  TargetCodes codes;
  ClassWeight class_weight = ClassWeight::kNone;
};

// Classification by ridge regression on target codes.
class RidgeClassifier {
 public:
  static RidgeClassifier fit(MatrixView samples, const Labels& labels,
                             const RidgeClassifierOptions& options = {});

  // m x d -> m x classes; see TargetCodes::scores.
  [[nodiscard]] Matrix scores(MatrixView samples) const;

  Tensors save() const;
  static RidgeClassifier load(const Tensors& tensors);

 private:
  RidgeClassifier(Ridge ridge, TargetCodes codes) : ridge_(std::move(ridge)), codes_(codes) {}

  Ridge ridge_;
  TargetCodes codes_;
};

}  // namespace facespan
