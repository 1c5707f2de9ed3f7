#include "facespan/learn/conv_net.h"

#include "facespan/core/error.h"
#include "facespan/core/parallel.h"
#include "facespan/core/progress.h"
#include "facespan/learn/conv_objective.h"
#include "facespan/learn/distortions.h"
#include "facespan/learn/optimizers.h"
#include "facespan/learn/reference_costs.h"

namespace facespan {
namespace {

// A batch is cut into shards, each normalised by its own statistics (Hoffer and others, 2017). They
// run side by side, and since their size is fixed, the result does not depend on the threads.
constexpr Index kShard = 32;

constexpr int kMostChannels = 1024;
constexpr int kMostBlocks = 8;
constexpr int kMostBlur = 10;
constexpr Index kMostActivations = Index{1} << 28U;  // In a batch: about 4 GB with their gradients.

void require(bool holds, std::string_view rule) {
  if (!holds) throw InputError("the convolutional net's {}", rule);
}

Vector initial_parameters(const ConvLayout& layout, Index classes, Random random) {
  Vector parameters = Vector::Zero(count_parameters(layout, classes));
  for (const ConvLayout::Layer& layer : layout.layers) {
    std::normal_distribution<float> normal(0, 1 / std::sqrt(9.0F * layer.input.channels));
    for (float& weight : parameters.segment(layer.weights, layer.weight_count()))
      weight = normal(random);
    parameters.segment(layer.weights + layer.weight_count(), layer.channels).setOnes();
  }
  return parameters;
}

Vector class_shares(const Labels& labels, const Matrix& soft_labels) {
  if (soft_labels.size() > 0) return soft_labels.colwise().mean();
  Vector counts = Vector::Zero(labels.classes);
  for (const int label : labels.of_row) ++counts(label);
  return counts / counts.sum();
}

class Trainer {
 public:
  Trainer(MatrixView samples, Grid grid, const Labels& labels, const ConvNetOptions& options,
          const ConvNetPriors& priors)
      : layout(grid, options.channels),
        parameters(initial_parameters(layout, labels.classes, random_stream(options.seed))),
        statistics(Vector::Zero(layout.statistic_count)),
        samples_(samples),
        labels_(labels),
        soft_labels_(priors.soft_labels),
        options_(options),
        weights_(row_weights(labels, options.class_weight)),
        adam_(parameters.size()) {
    if (priors.start) {
      const Vector& learnt = priors.start->parameters();
      const Index kept =
          learnt.size() == parameters.size() ? learnt.size() : layout.parameter_count;
      parameters.head(kept) = learnt.head(kept);
    }
    // A small set still gets eight steps to an epoch, if it has the rows for them.
    const Index batch = std::min<Index>(options.batch, std::max(samples.rows() / 8, kShard));
    while (std::ssize(stacks_) * kShard < batch) {
      stacks_.emplace_back(
          layout, kShard,
          options.bfloat16 ? ConvStack::Use::kFastTraining : ConvStack::Use::kTraining);
    }
  }

  Index batch() const { return std::ssize(stacks_) * kShard; }
  Index steps_per_epoch() const { return (samples_.rows() + batch() - 1) / batch(); }

  // Every random choice comes from the seed and the epoch, so a resumed run makes the same ones.
  void run_epoch(Progress& progress) {
    Random random = random_stream(options_.seed, history.size() + 1);
    const std::vector<Index> order = permutation(samples_.rows(), random);
    Epoch epoch;
    std::vector<Outcome> outcomes(stacks_.size());
    for (Index step = 0; step < steps_per_epoch(); ++step) {
      const Seed seed = random();
      parallel_for(std::ssize(stacks_), [&](Index shard) {
        outcomes[shard] = run_shard(stacks_[shard], order, step * batch() + shard * kShard,
                                    random_stream(seed, shard));
      });
      Vector gradient = Vector::Zero(parameters.size());
      for (const auto& [cost, mistakes] : outcomes) {
        gradient += cost.gradient / batch();
        epoch.training_cost += cost.cost / (batch() * steps_per_epoch());
        epoch.training_error += mistakes / (batch() * steps_per_epoch());
      }
      update(gradient, std::ssize(history) * steps_per_epoch() + step);
      progress.advance();
    }
    if (!parameters.allFinite()) throw InputError("the training diverged; lower the learning_rate");
    history.push_back(epoch);
  }

  Tensors save() const {
    Matrix epochs(history.size(), 2);
    for (Index i = 0; i < epochs.rows(); ++i) {
      epochs.row(i) << history[i].training_cost, history[i].training_error;
    }
    Tensors tensors;
    tensors.put("parameters", parameters);
    tensors.put("statistics", statistics);
    tensors.put("epochs", epochs);
    tensors.put_part("adam", adam_.save());
    return tensors;
  }

  void resume(const Tensors& tensors) {
    parameters = tensors.vector("parameters", parameters.size());
    statistics = tensors.vector("statistics", statistics.size());
    for (const auto epoch : tensors.get("epochs", Tensors::kAny, 2).rowwise()) {
      history.push_back({epoch(0), epoch(1)});
    }
    adam_ = Adam::load(tensors.part("adam"), parameters.size());
  }

  ConvLayout layout;
  Vector parameters;
  Vector statistics;
  std::vector<Epoch> history;

 private:
  struct Outcome {
    ConvCost cost;
    double mistakes = 0;
  };

  Vector varied(VectorView sample, Random& random) const {
    const Grid grid = layout.layers[0].input;
    const auto by_chance = [&](bool allowed) { return allowed && random() % 2 == 0; };
    const bool mirror = by_chance(options_.mirror);
    Vector result = distorted(sample, grid, mirror, options_.shift, random);
    if (by_chance(options_.lighting > 0)) result = relit(result, grid, options_.lighting, random);
    if (by_chance(options_.blur > 0))
      result =
          blurred(result, grid, std::uniform_real_distribution<float>(0, options_.blur)(random));
    return result;
  }

  // On the rows of `order` from `first` on; the last batch is filled up from its start.
  Outcome run_shard(ConvStack& stack, const std::vector<Index>& order, Index first,
                    Random random) const {
    const auto row_at = [&](Index i) { return order[(first + i) % order.size()]; };
    Matrix inputs(kShard, samples_.cols());
    Matrix targets =
        Matrix::Constant(kShard, labels_.classes, options_.smoothing / labels_.classes);
    for (Index i = 0; i < kShard; ++i) {
      const Index row = row_at(i);
      inputs.row(i) = varied(samples_.row(row), random);
      if (soft_labels_.size() > 0) {
        targets.row(i) += (1 - options_.smoothing) * soft_labels_.row(row);
      } else {
        targets(i, labels_.of_row[row]) += 1 - options_.smoothing;
      }
      targets.row(i) *= weights_(row);
    }
    Matrix kept(kShard, layout.features());
    std::bernoulli_distribution dropped(options_.dropout);
    for (float& factor : kept.reshaped()) factor = dropped(random) ? 0 : 1 / (1 - options_.dropout);

    Outcome outcome{conv_cost(layout, stack, parameters, standardized_rows(inputs), targets, kept)};
    const std::vector<int> answers = best_classes(outcome.cost.probabilities);
    for (Index i = 0; i < kShard; ++i) {
      if (answers[i] != labels_.of_row[row_at(i)]) outcome.mistakes += weights_(row_at(i));
    }
    return outcome;
  }

  void update(const Vector& gradient, Index step) {
    constexpr double kWarmUp = 0.15;
    const double done = (step + 0.5) / (options_.epochs * steps_per_epoch());
    const float rate =
        options_.learning_rate * std::min(done / kWarmUp, (1 - done) / (1 - kWarmUp));
    for (const ConvLayout::Layer& layer : layout.layers) {
      parameters.segment(layer.weights, layer.weight_count()) *= 1 - rate * options_.weight_decay;
    }
    adam_.step(parameters, gradient, rate);

    // Scoring normalises by the mean of the statistics of the last hundred shards or so.
    for (Index shard = 0; shard < std::ssize(stacks_); ++shard) {
      const Index seen = step * std::ssize(stacks_) + shard;
      statistics += (stacks_[shard].statistics() - statistics) / std::min(1 + seen / 20.0F, 100.0F);
    }
  }

  Eigen::Ref<const Matrix> samples_;
  const Labels& labels_;
  const Matrix& soft_labels_;
  const ConvNetOptions& options_;
  Vector weights_;
  Adam adam_;
  std::vector<ConvStack> stacks_;
};

}  // namespace

void ConvNetOptions::validate(Grid grid) const {
  const auto fits = [](int count) { return count >= 1 && count <= kMostChannels; };
  require(
      !channels.empty() && channels.size() <= kMostBlocks && std::ranges::all_of(channels, fits),
      fmt::format("channels must be 1 to {} numbers from 1 to {}", kMostBlocks, kMostChannels));
  require(epochs > 0 && batch > 0 && learning_rate > 0,
          "epochs, batch and learning_rate must be positive");
  require(weight_decay >= 0 && weight_decay * learning_rate < 1,
          "weight_decay must be from 0 to 1 / learning_rate");
  const auto [least, most] = std::minmax({dropout, smoothing, shift, lighting});
  require(least >= 0 && most < 1, "dropout, smoothing, shift and lighting must be shares below 1");
  require(blur >= 0 && blur <= kMostBlur, fmt::format("blur must be from 0 to {}", kMostBlur));
  Index activations = 0;
  for (const ConvLayout::Layer& layer : ConvLayout(grid, channels).layers) {
    activations += Index{layer.input.width} * layer.input.height * layer.channels;
  }
  require(activations * std::max<Index>(batch, kShard) <= kMostActivations,
          fmt::format(
              "layers would need over 4 GB for images of {}x{}; resize them, or lower the batch",
              grid.width, grid.height));
}

ConvNet ConvNet::fit(MatrixView samples, Grid grid, const Labels& labels,
                     const ConvNetOptions& options, const Checkpoints& checkpoints,
                     const ConvNetPriors& priors) {
  options.validate(grid);
  labels.validate(samples.rows());
  require(samples.cols() == grid.values(), "samples must have as many values as their grid");
  const auto& [soft_labels, start] = priors;
  require(soft_labels.size() == 0 ||
              (soft_labels.rows() == samples.rows() && soft_labels.cols() == labels.classes),
          "soft labels must have a row for each sample and a column for each class");
  require(
      !start || (start->channels_ == options.channels && start->grid_.channels == grid.channels),
      "start must have the same channels, and be for grey images only if these are grey");

  Trainer trainer(samples, grid, labels, options, priors);
  if (checkpoints.last) trainer.resume(*checkpoints.last);
  Progress progress("Training the convolutional net",
                    (options.epochs - std::ssize(trainer.history)) * trainer.steps_per_epoch());
  while (std::ssize(trainer.history) < options.epochs) {
    trainer.run_epoch(progress);
    if (checkpoints.save)
      checkpoints.save(trainer.save(), std::ssize(trainer.history) == options.epochs);
  }

  ConvNet net;
  net.grid_ = grid;
  net.channels_ = options.channels;
  net.mirror_ = options.mirror;
  net.parameters_ = std::move(trainer.parameters);
  net.parameters_.tail(labels.classes).array() -=
      static_cast<float>(options.rebalance) * class_shares(labels, soft_labels).array().log();
  net.statistics_ = std::move(trainer.statistics);
  net.history_ = std::move(trainer.history);
  return net;
}

GradientCheck ConvNet::check_gradient(MatrixView samples, Grid grid, const Labels& labels,
                                      const ConvNetOptions& options) {
  constexpr Index kRows = 2;  // Each probe runs the whole net twice, without its fast code.
  constexpr Index kProbes = 3;
  options.validate(grid);
  labels.validate(samples.rows());
  const ConvLayout layout(grid, options.channels);
  Random random = random_stream(options.seed);
  Vector point = initial_parameters(layout, labels.classes, random);
  std::vector<ParameterBlock> layers;
  layers.reserve(layout.layers.size() + 1);
  for (const ConvLayout::Layer& layer : layout.layers)
    layers.emplace_back(layer.weights, layer.weight_count(), 2 * layer.channels);
  layers.emplace_back(layout.parameter_count, Index{layout.features()} * labels.classes,
                      labels.classes);
  // The last layer starts at zero, which would pass no gradient back.
  std::normal_distribution<float> normal(0, 1 / std::sqrt(static_cast<float>(layout.features())));
  for (float& value : point.tail(point.size() - layout.parameter_count)) value = normal(random);

  const std::vector<Index> order = permutation(samples.rows(), random);
  const Vector weights = row_weights(labels, options.class_weight);
  Matrix inputs(kRows, samples.cols());
  Matrix targets = Matrix::Constant(kRows, labels.classes, options.smoothing / labels.classes);
  for (Index i = 0; i < kRows; ++i) {
    inputs.row(i) = standardized_rows(samples.row(order[i]));
    targets(i, labels.of_row[order[i]]) += 1 - options.smoothing;
    targets.row(i) *= weights(order[i]);
  }
  ConvStack stack(layout, kRows, ConvStack::Use::kTraining);
  const Vector gradient =
      conv_cost(layout, stack, point, inputs, targets, Matrix::Ones(kRows, layout.features()))
          .gradient;
  return compare_gradients(conv_reference_cost(layout, inputs, targets), point, gradient, layers,
                           kProbes, random);
}

Matrix ConvNet::scores(MatrixView samples) const {
  require(samples.cols() == grid_.values(), "samples must have the size that it was trained on");
  const ConvLayout layout(grid_, channels_);
  Matrix result(samples.rows(),
                (parameters_.size() - layout.parameter_count) / (layout.features() + 1));
  parallel_for((samples.rows() + kShard - 1) / kShard, [&](Index shard) {
    const Index count = std::min(kShard, samples.rows() - shard * kShard);
    ConvStack stack(layout, count, ConvStack::Use::kInference);
    stack.statistics() = statistics_;
    const auto logits = [&](const Matrix& inputs) {
      return class_logits(layout, parameters_,
                          stack.forward(parameters_.head(layout.parameter_count), inputs));
    };
    Matrix inputs = standardized_rows(samples.middleRows(shard * kShard, count));
    Matrix mean = logits(inputs);
    if (mirror_) {
      Random unused = random_stream(0);  // No distortion is drawn.
      for (auto row : inputs.rowwise()) row = distorted(row, grid_, true, 0, unused);
      mean = (mean + logits(inputs)) / 2;
    }
    result.middleRows(shard * kShard, count) = softmax(mean);
  });
  return result;
}

Tensors ConvNet::save() const {
  Tensors tensors;
  tensors.put_number("width", grid_.width);
  tensors.put_number("height", grid_.height);
  tensors.put_number("depth", grid_.channels);
  tensors.put_number("mirror", mirror_ ? 1 : 0);
  tensors.put("channels", as_row(channels_));
  tensors.put("parameters", parameters_);
  tensors.put("statistics", statistics_);
  return tensors;
}

ConvNet ConvNet::load(const Tensors& tensors) {
  constexpr int kLongestSide = 1 << 16;
  ConvNet net;
  net.grid_ = {tensors.integer("width", 1, kLongestSide),
               tensors.integer("height", 1, kLongestSide),
               tensors.integer("depth", 1, kMostChannels)};
  net.channels_ = tensors.integers("channels", 1, kMostChannels);
  net.mirror_ = tensors.integer("mirror", 0, 1) == 1;
  ConvNetOptions{.channels = net.channels_, .batch = 1}.validate(net.grid_);
  const ConvLayout layout(net.grid_, net.channels_);
  const Index classes =
      (tensors.vector("parameters").size() - layout.parameter_count) / (layout.features() + 1);
  net.parameters_ =
      tensors.vector("parameters", count_parameters(layout, std::max<Index>(classes, 2)));
  net.statistics_ = tensors.vector("statistics", layout.statistic_count);
  return net;
}

}  // namespace facespan
