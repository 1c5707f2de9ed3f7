#include "facespan/learn/neural_net.h"

#include <span>

#include "facespan/core/error.h"
#include "facespan/core/parallel.h"
#include "facespan/core/progress.h"
#include "facespan/learn/batch_descent.h"
#include "facespan/learn/linear_algebra.h"
#include "facespan/learn/optimizers.h"
#include "facespan/learn/pca.h"
#include "facespan/learn/reference_costs.h"

namespace facespan {
namespace {

// One training, from one random start.
class Run {
 public:
  Run(const NetCost& cost, const Partition& rows, const NeuralNetOptions& options, int restart,
      Progress& progress)
      : cost_(cost),
        rows_(rows),
        options_(options),
        progress_(progress),
        random_(random_stream(options.seed, 1 + restart)),
        patience_(rows.held_out.empty()
                      ? 0
                      : options.patience.value_or(options.takes_batches() ? 20 : 0)),
        parameters_(cost.perceptron.initial_parameters(random_)) {
    if (options.takes_batches()) {
      descend_by_batches();
    } else {
      descend_by_line_searches();
    }
    progress.advance(options.epochs - std::ssize(history_));
    if (best_parameters_.size() > 0) parameters_.swap(best_parameters_);
  }

  const Vector& parameters() const { return parameters_; }
  const std::vector<Epoch>& history() const { return history_; }

  // Lower is better.
  std::pair<double, double> standing() const {
    return history_.empty() ? std::pair(1.0, 0.0) : standing_of(history_[best_epoch_]);
  }

 private:
  static std::pair<double, double> standing_of(const Epoch& epoch) {
    return {epoch.validation_error.value_or(epoch.training_error),
            epoch.validation_cost.value_or(epoch.training_cost)};
  }

  void descend_by_batches() {
    const bool by_adam = options_.optimizer == Optimizer::kAdam;
    BatchDescent descent(cost_, by_adam, options_.learning_rate.value_or(by_adam ? 0.001 : 0.1),
                         options_.lambda / static_cast<double>(rows_.kept.size()));
    std::vector<Index> order = rows_.kept;
    const std::size_t batch = options_.batch > 0 ? options_.batch : order.size();
    LossSums sums;
    do {
      sums = {};
      std::ranges::shuffle(order, random_);
      for (std::size_t start = 0; start < order.size(); start += batch) {
        const auto rows = std::span(order).subspan(start, std::min(batch, order.size() - start));
        sums += descent.step(parameters_, rows);
      }
      if (!std::isfinite(sums.loss) || !parameters_.allFinite()) {
        throw InputError("the training diverged; lower learning_rate or put 'standardize' first");
      }
    } while (end_epoch(sums));
  }

  void descend_by_line_searches() {
    LossSums last;
    const Objective objective = [&](const Vector& point, Vector& gradient) {
      const auto count = static_cast<double>(rows_.kept.size());
      last = cost_.of(point, rows_.kept, &gradient);
      last.loss += cost_.perceptron.penalize(point, options_.lambda, gradient);
      gradient *= static_cast<float>(1 / count);
      return last.loss / count;
    };
    const auto minimize = options_.optimizer == Optimizer::kLbfgs ? minimize_by_lbfgs
                                                                  : minimize_by_conjugate_gradient;
    minimize(objective, parameters_, [&] { return end_epoch(last); });
  }

  // Returns whether to go on.
  bool end_epoch(const LossSums& training) {
    const Index now = std::ssize(history_);
    Epoch& epoch =
        history_.emplace_back(training.loss / training.weight, training.errors / training.weight);
    if (!rows_.held_out.empty()) {
      const LossSums validation = cost_.of(parameters_, rows_.held_out, nullptr);
      epoch.validation_cost = validation.loss / validation.weight;
      epoch.validation_error = validation.errors / validation.weight;
    }
    progress_.advance();
    if (patience_ == 0) {
      best_epoch_ = now;
    } else if (standing_of(epoch) <= standing()) {
      best_epoch_ = now;
      best_parameters_ = parameters_;
    }
    return now + 1 < options_.epochs && (patience_ == 0 || now - best_epoch_ < patience_);
  }

  const NetCost& cost_;
  const Partition& rows_;
  const NeuralNetOptions& options_;
  Progress& progress_;
  Random random_;
  int patience_;
  Vector parameters_;
  std::vector<Epoch> history_;
  Index best_epoch_ = 0;
  Vector best_parameters_;
};

Perceptron lay_out(Index inputs, int classes, const NeuralNetOptions& options) {
  Perceptron perceptron{.sizes = {static_cast<int>(inputs)},
                        .activation = options.activation,
                        .output = options.output.value_or(classes == 2 ? OutputLayer::kSigmoid
                                                                       : OutputLayer::kSoftmax)};
  std::ranges::copy(options.hidden, std::back_inserter(perceptron.sizes));
  perceptron.sizes.push_back(classes == 2 && perceptron.output == OutputLayer::kSigmoid ? 1
                                                                                        : classes);
  if (perceptron.parameter_count() > NeuralNetOptions::kMaxParameters) {
    throw InputError(
        "the net would have {} weights, over the limit of {}; use fewer units or inputs",
        perceptron.parameter_count(), NeuralNetOptions::kMaxParameters);
  }
  return perceptron;
}

double validation_share(const NeuralNetOptions& options, Index rows) {
  const bool wanted =
      options.restarts > 1 ||
      (options.patience ? *options.patience > 0 : options.takes_batches() && rows >= 1000);
  return options.validation.value_or(wanted ? 0.1 : 0);
}

}  // namespace

NeuralNetOptions NeuralNetOptions::logistic() {
  return {.hidden = {}, .lambda = 1, .optimizer = Optimizer::kLbfgs, .epochs = 500};
}

bool NeuralNetOptions::takes_batches() const {
  return optimizer == Optimizer::kAdam || optimizer == Optimizer::kGradientDescent;
}

void NeuralNetOptions::validate() const {
  if (std::ranges::any_of(hidden, [](int units) { return units < 1; })) {
    throw InputError("each hidden layer needs a unit or more");
  }
  if (!(lambda >= 0) || batch < 0 || patience.value_or(0) < 0) {
    throw InputError("lambda, batch and patience cannot be negative");
  }
  if (epochs < 1 || restarts < 1 || !(learning_rate.value_or(1) > 0)) {
    throw InputError("epochs, restarts and learning_rate must be positive");
  }
  const bool is_share = !validation || (*validation >= 0 && *validation < 1);
  if (!is_share) {
    throw InputError("validation is a share from 0 to below 1, not {}", *validation);
  }
  if (validation == 0 && patience.value_or(0) > 0) {
    throw InputError("patience needs rows to watch; raise validation above 0");
  }
}

NeuralNet NeuralNet::fit(MatrixView samples, const Labels& labels,
                         const NeuralNetOptions& options) {
  options.validate();
  labels.validate(samples.rows());
  if (!options.hidden.empty() || options.takes_batches() || samples.cols() <= samples.rows()) {
    return train(samples, labels, options);
  }
  // A linear model's best weights lie in the span of the rows, which here is far smaller.
  const Pca span = Pca::fit(samples);
  NeuralNet net = train(span.transform(samples), labels, options);
  const Matrix weights = product(net.weights(0), span.axes());
  const Vector biases = net.parameters_.tail(weights.rows());
  net.mean_ = span.mean();
  net.perceptron_ = lay_out(samples.cols(), labels.classes, options);
  net.parameters_.resize(net.perceptron_.parameter_count());
  net.parameters_.head(weights.size()) = Vector::Map(weights.data(), weights.size());
  net.parameters_.tail(biases.size()) = biases;
  return net;
}

NeuralNet NeuralNet::train(MatrixView samples, const Labels& labels,
                           const NeuralNetOptions& options) {
  NeuralNet net;
  net.perceptron_ = lay_out(samples.cols(), labels.classes, options);
  net.mean_ = column_means(samples);
  const NetCost cost{samples, labels, net.mean_, net.perceptron_,
                     row_weights(labels, options.class_weight)};
  Random random = random_stream(options.seed);
  const Partition rows = hold_out(labels, validation_share(options, samples.rows()), random);

  Progress progress("Training", Index{options.epochs} * options.restarts);
  std::pair<double, double> best;
  for (int restart = 0; restart < options.restarts; ++restart) {
    const Run run(cost, rows, options, restart, progress);
    if (restart > 0 && run.standing() >= best) continue;
    best = run.standing();
    net.parameters_ = run.parameters();
    net.history_ = run.history();
  }
  return net;
}

GradientCheck NeuralNet::check_gradient(MatrixView samples, const Labels& labels,
                                        const NeuralNetOptions& options) {
  constexpr Index kRows = 16;
  constexpr Index kProbes = 20;
  options.validate();
  labels.validate(samples.rows());
  const Perceptron net = lay_out(samples.cols(), labels.classes, options);
  const Vector mean = column_means(samples);
  const NetCost cost{samples, labels, mean, net, row_weights(labels, options.class_weight)};
  Random random = random_stream(options.seed);
  std::vector<Index> rows = permutation(samples.rows(), random);
  rows.resize(std::min(kRows, samples.rows()));
  MiniBatch batch = cost.labels_of(rows);
  batch.inputs.resize(std::ssize(rows), samples.cols());
  cost.gather(rows, 0, batch.inputs);

  // Weights of zero would hide mistakes, and so would large ones, which saturate the units.
  Vector point(net.parameter_count());
  std::vector<ParameterBlock> layers;
  for (Index layer = 0, start = 0; layer < net.layers(); ++layer) {
    const Index units = net.sizes[layer + 1];
    const auto& block = layers.emplace_back(start, units * net.sizes[layer], units);
    const float squares =
        layer == 0 ? batch.inputs.squaredNorm() / batch.inputs.rows() : net.sizes[layer];
    std::normal_distribution<float> normal(0, 1 / std::sqrt(1 + squares));
    for (float& value : point.segment(start, block.weights + units)) value = normal(random);
    start += block.weights + units;
  }

  const double lambda = options.lambda / static_cast<double>(samples.rows());
  Vector gradient;
  if (options.takes_batches()) {
    // A step so long that the point is lost in it leaves the gradient that was followed.
    constexpr float kRate = 1 << 20;
    Vector moved = point;
    BatchDescent(cost, false, kRate, lambda).step(moved, rows);
    gradient = (point - moved) / kRate;
  } else {
    cost.of(point, rows, &gradient);
    gradient /= static_cast<float>(rows.size());
    net.penalize(point, lambda, gradient);
  }
  return compare_gradients(perceptron_reference_cost(net, batch, lambda), point, gradient, layers,
                           kProbes, random);
}

Matrix NeuralNet::scores(MatrixView samples) const {
  require_width(samples, mean_.size());
  constexpr Index kBlock = NetCost::kBlock;
  Matrix result(samples.rows(), std::max(perceptron_.sizes.back(), 2));
  parallel_for((samples.rows() + kBlock - 1) / kBlock, [&](Index block) {
    const Index start = block * kBlock;
    const Index size = std::min(kBlock, samples.rows() - start);
    const Matrix inputs = samples.middleRows(start, size).rowwise() - mean_;
    result.middleRows(start, size) = perceptron_.probabilities(parameters_, inputs);
  });
  return result;
}

Tensors NeuralNet::save() const {
  Tensors tensors;
  tensors.put("mean", mean_);
  tensors.put("sizes", as_row(perceptron_.sizes));
  tensors.put_number("activation", static_cast<int>(perceptron_.activation));
  tensors.put_number("output", static_cast<int>(perceptron_.output));
  tensors.put("parameters", parameters_);
  return tensors;
}

NeuralNet NeuralNet::load(const Tensors& tensors) {
  NeuralNet net;
  net.perceptron_ = {.sizes = tensors.integers("sizes", 1, 1 << 24),
                     .activation = static_cast<Activation>(tensors.integer("activation", 0, 2)),
                     .output = static_cast<OutputLayer>(tensors.integer("output", 0, 1))};
  if (net.layers() < 1 || net.layers() > 100) throw InputError("a net has {} layers", net.layers());
  net.mean_ = tensors.vector("mean", net.perceptron_.sizes.front());
  net.parameters_ = tensors.vector("parameters", net.perceptron_.parameter_count());
  return net;
}

}  // namespace facespan
