#pragma once

#include <Eigen/Core>

namespace facespan {

using Index = Eigen::Index;

// Eigen aligns and frees memory as suits the processor that a file is compiled for. Unaligned, a
// matrix can pass between the library and a program that is compiled for another, such as with AVX.
constexpr int kMatrixLayout = int{Eigen::RowMajor} | int{Eigen::DontAlign};

// One sample per row, in single precision: half the memory and twice the speed of double.
using Matrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, kMatrixLayout>;
using Vector = Eigen::Matrix<float, 1, Eigen::Dynamic, kMatrixLayout>;

// Parameter types that take a whole matrix or a block of one without a copy.
using MatrixView = const Eigen::Ref<const Matrix>&;
using VectorView = const Eigen::Ref<const Vector>&;

}  // namespace facespan
