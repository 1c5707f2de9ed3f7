#include "facespan/learn/linear_algebra.h"
#include "facespan/learn/standardizer.h"
#include "facespan/pipeline/stages/list.h"

namespace facespan {
namespace {

struct UnitLength : Fitted {
  Matrix apply(MatrixView samples) const override { return unit_rows(samples); }
  Tensors save() const override { return {}; }
};

Operation make_standardize(Arguments& /*arguments*/) {
  return Learner{
      .fit =
          [](const TrainingSet& set) { return as_fitted(Standardizer::fit(set.samples.view())); },
      .load = load_as<Standardizer>,
      .keeps_pixels = true};
}

Operation make_normalize(Arguments& /*arguments*/) {
  const auto make = [](const auto& /*unused*/) { return std::make_shared<UnitLength>(); };
  return Learner{.fit = make, .load = make, .keeps_pixels = true, .fits_nothing = true};
}

}  // namespace

Stage standardize_stage() {
  return {"standardize", "Gives each column the mean 0 and the variance 1", make_standardize};
}

Stage normalize_stage() { return {"normalize", "Gives each vector the length 1", make_normalize}; }

}  // namespace facespan
