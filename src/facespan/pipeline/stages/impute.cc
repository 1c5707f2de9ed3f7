#include "facespan/learn/linear_algebra.h"
#include "facespan/pipeline/stages/list.h"

namespace facespan {
namespace {

struct Imputer {
  static Imputer fit(MatrixView samples) {
    const auto known = samples.array().isFinite();
    const Vector counts = known.cast<float>().colwise().sum();
    const Vector sums = known.select(samples, 0).colwise().sum();
    return {sums.cwiseQuotient(counts.cwiseMax(1)), counts.cwiseMin(1)};
  }

  Matrix transform(MatrixView samples) const {
    require_width(samples, means.size());
    const Matrix filled =
        samples.array().isFinite().select(samples, means.replicate(samples.rows(), 1));
    return filled.array().rowwise() * learnt.array();
  }

  Tensors save() const {
    Tensors tensors;
    tensors.put("means", means);
    tensors.put("learnt", learnt);
    return tensors;
  }

  static Imputer load(const Tensors& tensors) {
    const Vector means = tensors.vector("means");
    return {means, tensors.vector("learnt", means.size())};
  }

  Vector means;
  Vector learnt;  // Zero for a column that no training row had, as nothing can be made of it.
};

Operation make_impute(Arguments& /*arguments*/) {
  return Learner{
      .fit = [](const TrainingSet& set) { return as_fitted(Imputer::fit(set.samples.view())); },
      .load = load_as<Imputer>,
      .fills_gaps = true};
}

}  // namespace

Stage impute_stage() {
  return {"impute", "Puts the training rows' mean in place of a measure that is missing",
          make_impute};
}

}  // namespace facespan
