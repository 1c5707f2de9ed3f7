#pragma once

#include "facespan/learn/kernel.h"
#include "facespan/learn/labels.h"

namespace facespan {

struct SvmOptions {
  double c = 1;  // Minimises |w|^2 / 2 + c times the sum of the hinge losses.
  KernelOptions kernel;
  ClassWeight class_weight = ClassWeight::kNone;

  void validate() const;
};

// Support vector machines (Cortes and Vapnik, 1995), one for each class against the rest.
class Svm {
 public:
  // The machines share one kernel matrix, of four bytes for each pair of rows: 4 GB at the limit.
  static constexpr Index kMaxRows = 32'768;
  static void require_rows(Index rows);

  static Svm fit(MatrixView samples, const Labels& labels, const SvmOptions& options = {});

  // m x d -> m x classes: each machine's decision value, which is 1 at its margin.
  [[nodiscard]] Matrix scores(MatrixView samples) const { return map_.apply(samples); }

  Tensors save() const { return map_.save(); }
  static Svm load(const Tensors& tensors) { return Svm(KernelMap::load(tensors)); }

 private:
  explicit Svm(KernelMap map) : map_(std::move(map)) {}

  KernelMap map_;
};

}  // namespace facespan
