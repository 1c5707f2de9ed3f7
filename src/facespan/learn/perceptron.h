#pragma once

#include <span>
#include <vector>

#include "facespan/core/matrix.h"
#include "facespan/core/random.h"

namespace facespan {

enum class Activation { kSigmoid, kTanh, kRelu };

enum class OutputLayer {
  kSigmoid,  // One unit for two classes; else one for each class against the rest.
  kSoftmax,
};

// Sums over some rows, each row counting by its weight.
struct LossSums {
  double loss = 0;  // Cross-entropy.
  double errors = 0;
  double weight = 0;

  LossSums& operator+=(const LossSums& other);
};

struct MiniBatch {
  Matrix inputs;
  std::vector<int> labels;
  Vector weights;
};

// The arithmetic of a fully connected net. Its parameters are one flat vector, as optimisers want
// them: for each layer its weights (units x inputs), then its biases.
struct Perceptron {
  std::vector<int> sizes;  // Of the input, each hidden layer and the output.
  Activation activation = Activation::kRelu;
  OutputLayer output = OutputLayer::kSoftmax;

  Index layers() const { return std::ssize(sizes) - 1; }
  Index parameter_count() const { return start_of(layers()); }

  Eigen::Map<const Matrix> weights(const Vector& parameters, Index layer) const;

  // As Glorot and Bengio (2010) advise; zero if there is no hidden layer.
  Vector initial_parameters(Random& random) const;

  // m x inputs -> m x classes, each row summing to 1.
  Matrix probabilities(const Vector& parameters, MatrixView inputs) const;

  // Adds the gradient of the batch's summed loss to `gradient`, unless that is null.
  LossSums assess(const Vector& parameters, const MiniBatch& batch, Vector* gradient) const;

  // The same less the two products with the inputs, which are nearly all the work. `signals` comes
  // as inputs x weights' of the first layer, and leaves as the gradient with respect to that.
  LossSums assess_signals(const Vector& parameters, Matrix& signals, std::span<const int> labels,
                          VectorView row_weights, Vector* gradient) const;

  // Returns lambda / 2 times the squared weights of the layers from `first_layer` on, without the
  // biases, and adds its gradient.
  double penalize(const Vector& parameters, double lambda, Vector& gradient,
                  Index first_layer = 0) const;

 private:
  Index start_of(Index layer) const;

  // The activations of each hidden layer, and last the output's logits.
  std::vector<Matrix> forward(const Vector& parameters, Matrix signals) const;
};

}  // namespace facespan
