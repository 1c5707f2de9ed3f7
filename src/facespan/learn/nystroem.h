#pragma once

#include "facespan/core/random.h"
#include "facespan/learn/kernel.h"

namespace facespan {

struct NystroemOptions {
  Index landmarks = 1000;  // Training rows drawn at random; all of them if there are no more.
  KernelOptions kernel;
  Seed seed = 0;

  void validate() const;
};

// Features whose dot products approximate a kernel (Williams and Seeger, 2001). A linear method on
// them acts as a kernel method would, at a cost that grows only linearly with the rows.
class Nystroem {
 public:
  static Nystroem fit(MatrixView samples, const NystroemOptions& options = {});

  // m x d -> m x landmarks
  [[nodiscard]] Matrix transform(MatrixView samples) const { return map_.apply(samples); }

  Tensors save() const { return map_.save(); }
  static Nystroem load(const Tensors& tensors) { return Nystroem(KernelMap::load(tensors)); }

 private:
  explicit Nystroem(KernelMap map) : map_(std::move(map)) {}

  KernelMap map_;
};

}  // namespace facespan
