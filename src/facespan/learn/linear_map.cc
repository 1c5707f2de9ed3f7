#include "facespan/learn/linear_map.h"

#include "facespan/learn/centered_rows.h"
#include "facespan/learn/linear_algebra.h"

namespace facespan {

Matrix LinearMap::apply(MatrixView samples) const {
  Matrix result = CenteredRows(samples, mean).project(axes);
  result.rowwise() += offset;
  return result;
}

Tensors LinearMap::save() const {
  Tensors tensors;
  tensors.put("mean", mean);
  tensors.put("axes", axes);
  tensors.put("offset", offset);
  return tensors;
}

LinearMap LinearMap::load(const Tensors& tensors) {
  const Matrix& axes = tensors.get("axes");
  return {tensors.vector("mean", axes.cols()), axes, tensors.vector("offset", axes.rows())};
}

}  // namespace facespan
