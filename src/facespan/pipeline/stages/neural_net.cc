#include "facespan/learn/neural_net.h"

#include "facespan/pipeline/stages/list.h"
#include "facespan/pipeline/stages/shared_options.h"

namespace facespan {
namespace {

// Reads what `logistic` and `mlp` have in common.
Operation make_net(Arguments& arguments, NeuralNetOptions options) {
  arguments.number("lambda", options.lambda, {0, 1e12},
                   "Weight of the L2 penalty against the summed loss: 1 / C");
  arguments.word("output", options.output,
                 {{"sigmoid", OutputLayer::kSigmoid}, {"softmax", OutputLayer::kSoftmax}},
                 "Unset, a sigmoid for two classes and softmax for more");
  arguments.word("optimizer", options.optimizer,
                 {{"adam", Optimizer::kAdam},
                  {"gd", Optimizer::kGradientDescent},
                  {"cg", Optimizer::kConjugateGradient},
                  {"lbfgs", Optimizer::kLbfgs}},
                 "Adam, gradient descent, conjugate gradient or L-BFGS");
  arguments.number("epochs", options.epochs, {1, 1e6}, "At most; for cg and lbfgs, iterations");
  arguments.number("learning_rate", options.learning_rate, {1e-12, 1000},
                   "Unset, 0.001 for adam and 0.1 for gd");
  arguments.number("batch", options.batch, {0, 1e6}, "Rows to a step of adam or gd; 0 for all");
  arguments.number("validation", options.validation, {0, 0.9},
                   "Share of the training rows held out to watch; unset, 0.1 where needed");
  arguments.number("patience", options.patience, {0, 1e6},
                   "Epochs without a lower validation error before it stops; 0 for never");
  arguments.number("restarts", options.restarts, {1, 100},
                   "Trainings, of which the lowest validation error is kept");
  read_class_weight(arguments, options.class_weight);
  options.validate();
  if (!options.takes_batches() && (arguments.has("learning_rate") || arguments.has("batch")) &&
      !arguments.has("optimizer")) {
    throw InputError("learning_rate and batch have no effect on lbfgs; add optimizer=adam or gd");
  }
  const auto seeded = [=](const TrainingSet& set) {
    NeuralNetOptions own = options;
    own.seed = set.seed;
    return own;
  };
  const auto fit = [=](const TrainingSet& set) {
    return as_fitted(NeuralNet::fit(set.samples.view(), set.labels, seeded(set)));
  };
  const auto check_gradient = [=](const TrainingSet& set) {
    return NeuralNet::check_gradient(set.samples.view(), set.labels, seeded(set));
  };
  return Learner{.fit = fit,
                 .load = load_as<NeuralNet>,
                 .score_kind = [](int /*classes*/) { return ScoreKind{"probability"}; },
                 .check_gradient = check_gradient};
}

Operation make_mlp(Arguments& arguments) {
  NeuralNetOptions options;
  arguments.numbers("hidden", options.hidden, {1, 1e5}, 16,
                    "Units in the hidden layer, or in each: (200, 50)");
  arguments.word(
      "activation", options.activation,
      {{"sigmoid", Activation::kSigmoid}, {"tanh", Activation::kTanh}, {"relu", Activation::kRelu}},
      "Of the hidden units");
  return make_net(arguments, options);
}

}  // namespace

Stage logistic_stage() {
  return {"logistic", "Logistic regression; softmax regression for more than two classes",
          [](Arguments& arguments) { return make_net(arguments, NeuralNetOptions::logistic()); }};
}

Stage mlp_stage() { return {"mlp", "A fully connected neural net", make_mlp}; }

}  // namespace facespan
