#pragma once

#include <optional>
#include <vector>

#include "facespan/learn/gradient_check.h"
#include "facespan/learn/labels.h"
#include "facespan/learn/perceptron.h"
#include "facespan/learn/tensors.h"

namespace facespan {

enum class Optimizer { kAdam, kGradientDescent, kConjugateGradient, kLbfgs };

struct NeuralNetOptions {
  static constexpr Index kMaxParameters = 50'000'000;

  std::vector<int> hidden = {100};
  Activation activation = Activation::kRelu;
  std::optional<OutputLayer> output;  // Unset: a sigmoid for two classes, softmax for more.

  // Minimises the sum of the cross-entropies + lambda / 2 |W|^2. Biases are not penalised.
  double lambda = 0.1;
  ClassWeight class_weight = ClassWeight::kNone;

  Optimizer optimizer = Optimizer::kAdam;
  int epochs = 200;  // At most; for conjugate gradient and L-BFGS, iterations.

  // These two are for Adam and gradient descent.
  std::optional<double> learning_rate;  // Unset: 0.001 for Adam, 0.1 for gradient descent.
  Index batch = 128;                    // Zero takes all the rows at once.

  // The share of the training rows that is held out to watch the error on. Unset: a tenth if
  // `patience` or `restarts` asks for it or mini-batches train on 1,000 rows or more; else none.
  std::optional<double> validation;

  // Stops once the validation error has not fallen for so many epochs, and returns to the best.
  // Zero never stops early. Unset: 20 for Adam and gradient descent, else zero.
  std::optional<int> patience;

  int restarts = 1;  // Trains so many times, and keeps the net of lowest validation error.
  Seed seed = 0;

  // Logistic regression, or for more than two classes softmax regression: no hidden layer.
  static NeuralNetOptions logistic();

  bool takes_batches() const;
  void validate() const;
};

// The state after one epoch. Costs are mean cross-entropies and errors are shares, both under the
// class weights. The training cost includes the penalty; with mini-batches, the training figures
// are means over the epoch.
struct Epoch {
  double training_cost = 0;
  double training_error = 0;
  std::optional<double> validation_cost;
  std::optional<double> validation_error;
};

// A fully connected net trained by backpropagation (Rumelhart, Hinton and Williams, 1986).
class NeuralNet {
 public:
  // Throws InputError if the net is too large or its training diverges.
  static NeuralNet fit(MatrixView samples, const Labels& labels,
                       const NeuralNetOptions& options = {});

  // Of the cost that fit() would minimise, on a few of the samples and at random weights.
  static GradientCheck check_gradient(MatrixView samples, const Labels& labels,
                                      const NeuralNetOptions& options = {});

  // m x d -> m x classes: probabilities.
  [[nodiscard]] Matrix scores(MatrixView samples) const;

  Index layers() const { return perceptron_.layers(); }  // The hidden ones and the output.
  Matrix weights(Index layer) const { return perceptron_.weights(parameters_, layer); }

  // Of the restart that was kept. It is not saved.
  const std::vector<Epoch>& history() const { return history_; }

  Tensors save() const;
  static NeuralNet load(const Tensors& tensors);

 private:
  NeuralNet() = default;

  static NeuralNet train(MatrixView samples, const Labels& labels, const NeuralNetOptions& options);

  // Inputs are taken about their mean. That only moves the biases, but training is far quicker.
  Vector mean_;
  Perceptron perceptron_;
  Vector parameters_;
  std::vector<Epoch> history_;
};

}  // namespace facespan
