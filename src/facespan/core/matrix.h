#pragma once

#include <Eigen/Core>

namespace facespan {

using Index = Eigen::Index;

// One sample per row, in single precision: half the memory and twice the speed of double.
using Matrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using Vector = Eigen::RowVectorXf;

// Parameter types that take a whole matrix or a block of one without a copy.
using MatrixView = const Eigen::Ref<const Matrix>&;
using VectorView = const Eigen::Ref<const Vector>&;

}  // namespace facespan
