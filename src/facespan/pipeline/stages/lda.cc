#include "facespan/learn/lda.h"

#include "facespan/learn/linear_algebra.h"
#include "facespan/pipeline/stages/list.h"
#include "facespan/pipeline/stages/shared_options.h"

namespace facespan {
namespace {

Operation make_lda(Arguments& arguments) {
  LdaOptions options;
  read_components(arguments, options.components);
  arguments.number("shrinkage", options.shrinkage, {0, 1},
                   "Of the scatter within classes; unset, as much as the data need");
  const auto fit = [=](const TrainingSet& set) {
    LdaOptions own = options;
    own.components.at_most = set.trial;
    // Fewer rows may leave the scatter singular where all of them do not.
    const Index spare_rows = set.labels.size() - set.labels.classes;
    if (set.trial && own.shrinkage == 0 && spare_rows <= set.samples.view().cols())
      own.shrinkage.reset();
    return as_fitted(Lda::fit(set.samples.view(), set.labels, own));
  };
  const auto check = [=](const Extent& extent) {
    require_decomposable(extent.rows, extent.width);
    if (extent.classes < 2 || options.components.count >= extent.classes) {
      throw InputError("it has one component fewer than there are classes, which here are {}; {}",
                       extent.classes, extent.classes < 2 ? "add a class" : "ask for fewer");
    }
    return options.components.among(std::min<Index>(extent.classes - 1, extent.width));
  };
  return Learner{.fit = fit,
                 .load = load_as<Lda>,
                 .check = check,
                 .shortcut = fewer_components(options.components)};
}

}  // namespace

Stage lda_stage() { return {"lda", "Linear discriminants (Fisherfaces)", make_lda}; }

}  // namespace facespan
