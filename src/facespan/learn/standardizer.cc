#include "facespan/learn/standardizer.h"

#include "facespan/learn/linear_algebra.h"

namespace facespan {

Standardizer Standardizer::fit(MatrixView samples) {
  Standardizer result;
  result.mean_ = column_means(samples);
  result.scale_ = column_variances(samples, result.mean_);
  for (float& scale : result.scale_) scale = scale > 0 ? 1 / std::sqrt(scale) : 0;
  return result;
}

Matrix Standardizer::transform(MatrixView samples) const {
  require_width(samples, mean_.size());
  return (samples.rowwise() - mean_).array().rowwise() * scale_.array();
}

Tensors Standardizer::save() const {
  Tensors tensors;
  tensors.put("mean", mean_);
  tensors.put("scale", scale_);
  return tensors;
}

Standardizer Standardizer::load(const Tensors& tensors) {
  Standardizer result;
  result.mean_ = tensors.vector("mean");
  result.scale_ = tensors.vector("scale", result.mean_.size());
  return result;
}

}  // namespace facespan
