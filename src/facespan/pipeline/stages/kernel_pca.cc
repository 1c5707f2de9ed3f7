#include "facespan/learn/kernel_pca.h"

#include "facespan/pipeline/stages/list.h"
#include "facespan/pipeline/stages/shared_options.h"

namespace facespan {
namespace {

Operation make_kernel_pca(Arguments& arguments) {
  KernelPcaOptions options;
  read_components(arguments, options.components);
  read_kernel(arguments, options.kernel);
  const auto fit = [=](const TrainingSet& set) {
    KernelPcaOptions own = options;
    own.components.at_most = set.trial;
    return as_fitted(KernelPca::fit(set.samples.view(), own));
  };
  const auto check = [=](const Extent& extent) {
    KernelPca::require_rows(extent.rows);
    return options.components.among(extent.rows - 1);
  };
  return Learner{.fit = fit,
                 .load = load_as<KernelPca>,
                 .check = check,
                 .shortcut = fewer_components(options.components)};
}

}  // namespace

Stage kernel_pca_stage() {
  return {"kernel_pca", "Principal components under a kernel", make_kernel_pca};
}

}  // namespace facespan
