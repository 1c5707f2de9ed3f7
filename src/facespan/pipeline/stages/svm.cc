#include "facespan/learn/svm.h"

#include "facespan/pipeline/stages/list.h"
#include "facespan/pipeline/stages/shared_options.h"

namespace facespan {
namespace {

Operation make_svm(Arguments& arguments) {
  SvmOptions options;
  read_kernel(arguments, options.kernel);
  arguments.number("c", options.c, {1e-12, 1e12}, "Cost of a row inside the margin");
  read_class_weight(arguments, options.class_weight);
  const auto fit = [=](const TrainingSet& set) {
    return as_fitted(Svm::fit(set.samples.view(), set.labels, options));
  };
  const auto check = [](const Extent& extent) {
    Svm::require_rows(extent.rows);
    return extent.classes;
  };
  return Learner{.fit = fit,
                 .load = load_as<Svm>,
                 .score_kind = [](int /*classes*/) { return ScoreKind{"margin"}; },
                 .check = check};
}

}  // namespace

Stage svm_stage() {
  return {"svm", "Support vector machines, each class against the rest", make_svm};
}

}  // namespace facespan
