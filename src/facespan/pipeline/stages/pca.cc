#include "facespan/learn/pca.h"

#include "facespan/learn/linear_algebra.h"
#include "facespan/pipeline/stages/list.h"
#include "facespan/pipeline/stages/shared_options.h"

namespace facespan {
namespace {

Shortcut less_variance(double variance) {
  return {.option = "variance", .columns = [=](const Fitted& widest) {
            return dynamic_cast<const FittedAs<Pca>&>(widest).method.components_for(variance);
          }};
}

Operation make_pca(Arguments& arguments) {
  PcaOptions options;
  read_components(arguments, options.components);
  arguments.number("variance", options.variance, {0.01, 1},
                   "Instead, the share of the variance to keep");
  arguments.flag("whiten", options.whiten, "Give each axis the variance 1");
  options.validate();
  const auto fit = [=](const TrainingSet& set) {
    PcaOptions own = options;
    own.components.at_most = set.trial;
    return as_fitted(Pca::fit(set.samples.view(), own));
  };
  const auto check = [=](const Extent& extent) {
    require_decomposable(extent.rows, extent.width);
    return options.components.among(std::min(extent.rows - 1, extent.width));
  };
  return Learner{.fit = fit,
                 .load = load_as<Pca>,
                 .check = check,
                 .shortcut = options.variance > 0 ? less_variance(options.variance)
                                                  : fewer_components(options.components)};
}

}  // namespace

Stage pca_stage() { return {"pca", "Principal components (eigenfaces)", make_pca}; }

}  // namespace facespan
