#include "facespan/learn/nystroem.h"

#include "facespan/learn/linear_algebra.h"
#include "facespan/pipeline/stages/list.h"
#include "facespan/pipeline/stages/shared_options.h"

namespace facespan {
namespace {

Operation make_nystroem(Arguments& arguments) {
  NystroemOptions options;
  arguments.number("components", options.landmarks, {1, kMaxDecomposition},
                   "Training rows to compare with, at most");
  read_kernel(arguments, options.kernel);
  const auto fit = [=](const TrainingSet& set) {
    NystroemOptions own = options;
    own.seed = set.seed;
    return as_fitted(Nystroem::fit(set.samples.view(), own));
  };
  const auto check = [=](const Extent& extent) {
    const Index width = std::min(options.landmarks, extent.rows);
    require_storable(extent.rows, width);
    return width;
  };
  return Learner{.fit = fit, .load = load_as<Nystroem>, .check = check};
}

}  // namespace

Stage nystroem_stage() {
  return {"nystroem", "Features that make a linear estimator a kernel method, for many rows",
          make_nystroem};
}

}  // namespace facespan
