#pragma once

#include "facespan/learn/tensors.h"

namespace facespan {

enum class KernelKind {
  kLinear,      // x . z
  kGaussian,    // exp(-gamma |x - z|^2)
  kPolynomial,  // (gamma x . z + 1)^degree
};

struct KernelOptions {
  static constexpr int kMaxDegree = 10;

  KernelKind kind = KernelKind::kGaussian;

  // Zero takes it from the training samples: one over their total variance for the Gaussian
  // kernel, and one over their mean squared length for the polynomial.
  double gamma = 0;

  int degree = 3;

  void validate() const;
};

// A kernel function, with its width settled.
class Kernel {
 public:
  Kernel() = default;
  Kernel(MatrixView training_samples, const KernelOptions& options);

  // Moves samples to the kernel's origin. For the linear and Gaussian kernels that is the training
  // mean, which changes no method's result but keeps single precision accurate.
  [[nodiscard]] Matrix shifted(MatrixView samples) const;

  // The kernel of each pair of shifted rows: m x d and n x d -> m x n.
  [[nodiscard]] Matrix between(MatrixView left, MatrixView right) const;

  KernelKind kind() const { return kind_; }
  Index width() const { return origin_.size(); }

  Tensors save() const;
  static Kernel load(const Tensors& tensors);

 private:
  KernelKind kind_ = KernelKind::kLinear;
  float gamma_ = 1;
  int degree_ = 1;
  Vector origin_;
};

// x -> kernel(x, landmarks) weights' + offset: what every kernel method comes to once fitted.
struct KernelMap {
  Kernel kernel;
  Matrix landmarks;  // n x d, shifted
  Matrix weights;    // k x n
  Vector offset;     // k

  [[nodiscard]] Matrix apply(MatrixView samples) const;  // m x d -> m x k

  Tensors save() const;
  static KernelMap load(const Tensors& tensors);
};

}  // namespace facespan
