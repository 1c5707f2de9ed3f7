#include "facespan/learn/ridge_classifier.h"
#include "facespan/pipeline/stages/list.h"
#include "facespan/pipeline/stages/shared_options.h"

namespace facespan {
namespace {

RidgeClassifierOptions read_options(Arguments& arguments) {
  RidgeClassifierOptions options;
  std::vector<float> codes{options.codes.off, options.codes.on};
  arguments.number("lambda", options.ridge.lambda, {0, 1e20},
                   "Weight of the penalty; 0 gives the solution of least norm");
  arguments.word("intercept", options.ridge.intercept,
                 {{"free", Intercept::kFree}, {"penalized", Intercept::kPenalized}},
                 "Unpenalised, or a penalised column of ones");
  arguments.numbers("targets", codes, {-1e6, 1e6}, 2,
                    "Codes of the first and the second class; of the rest and the class, if more");
  read_class_weight(arguments, options.class_weight);
  if (codes.size() != 2) throw InputError("targets takes two codes, as in targets=(0, 1)");
  options.codes = {codes[0], codes[1]};
  options.codes.validate();
  return options;
}

Shortcut::Sweep along_path(const RidgeClassifierOptions& options, bool leaves_out) {
  return [=](const TrainingSet& set, MatrixView queries, Shortcut::Values lambdas) {
    const RidgePath path(set.samples.view(),
                         set.completes() ? set.targets : options.codes.encode(set.labels),
                         options.ridge.intercept, row_weights(set.labels, options.class_weight));
    std::vector<Matrix> outputs = path.predict(queries, lambdas);
    std::vector<Matrix> left_out;
    if (leaves_out) left_out = path.leave_out(set.labels.rows_by_group(), lambdas);
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      if (leaves_out) outputs[i] = stacked(left_out[i], outputs[i]);
      if (!set.completes()) outputs[i] = options.codes.scores(outputs[i]);
    }
    return outputs;
  };
}

Operation make_ridge(Arguments& arguments) {
  const RidgeClassifierOptions options = read_options(arguments);
  const auto fit = [=](const TrainingSet& set) {
    if (!set.completes()) {
      return as_fitted(RidgeClassifier::fit(set.samples.view(), set.labels, options));
    }
    return as_fitted(Ridge::fit(set.samples.view(), set.targets, options.ridge,
                                row_weights(set.labels, options.class_weight)));
  };
  const auto check = [](const Extent& extent) {
    require_decomposable(extent.rows, extent.width);
    return extent.classes;
  };
  return Learner{
      .fit = fit,
      .load = load_as<RidgeClassifier>,
      .score_kind =
          [](int classes) { return ScoreKind{classes == 2 ? "margin" : "softmax_score"}; },
      .check = check,
      .shortcut = {.option = "lambda",
                   .sweep = along_path(options, false),
                   .leave_out = along_path(options, true)},
      .load_completer = load_as<Ridge>};
}

}  // namespace

Stage ridge_stage() {
  return {"ridge", "Ridge regression on class codes, or on hidden pixels", make_ridge};
}

}  // namespace facespan
