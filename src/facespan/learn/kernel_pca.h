#pragma once

#include "facespan/learn/components.h"
#include "facespan/learn/kernel.h"

namespace facespan {

struct KernelPcaOptions {
  Components components;
  KernelOptions kernel;
};

// Principal components in a kernel's feature space (Schölkopf, Smola and Müller, 1998).
class KernelPca {
 public:
  // Throws InputError if so many rows are more than it takes.
  static void require_rows(Index rows);

  static KernelPca fit(MatrixView samples, const KernelPcaOptions& options = {});

  [[nodiscard]] Matrix transform(MatrixView samples) const { return map_.apply(samples); }

  // Those of the centred kernel matrix, largest first.
  const Vector& eigenvalues() const { return eigenvalues_; }

  Tensors save() const;
  static KernelPca load(const Tensors& tensors);

 private:
  KernelPca() = default;

  KernelMap map_;
  Vector eigenvalues_;
};

}  // namespace facespan
