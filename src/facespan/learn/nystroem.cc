#include "facespan/learn/nystroem.h"

#include "facespan/core/error.h"
#include "facespan/learn/linear_algebra.h"

namespace facespan {

void NystroemOptions::validate() const {
  if (landmarks < 1 || landmarks > kMaxDecomposition) {
    throw InputError("landmarks run from 1 to {}, not {}", kMaxDecomposition, landmarks);
  }
}

Nystroem Nystroem::fit(MatrixView samples, const NystroemOptions& options) {
  options.validate();
  Random random = random_stream(options.seed);
  std::vector<Index> rows = permutation(samples.rows(), random);
  const Index count = std::min(options.landmarks, samples.rows());
  rows.resize(count);

  KernelMap map{.kernel = Kernel(samples, options.kernel), .offset = Vector::Zero(count)};
  map.landmarks = map.kernel.shifted(select_rows(samples, rows));
  PreciseMatrix values = map.kernel.between(map.landmarks, map.landmarks).cast<double>();
  // Landmarks may be copies of each other, which would leave the matrix singular.
  values.diagonal().array() += 10 * rounding_error(count) * values.diagonal().maxCoeff();
  map.weights = whitening(std::move(values)).cast<float>();
  return Nystroem(std::move(map));
}

}  // namespace facespan
