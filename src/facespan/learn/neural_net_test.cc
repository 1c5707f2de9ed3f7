#include "facespan/learn/neural_net.h"

#include "facespan/core/parallel.h"
#include "facespan/core/testing.h"
#include "facespan/learn/optimizers.h"

namespace facespan {
namespace {

struct Points {
  Matrix samples;
  Labels labels{.classes = 2};
};

// The class is whether both coordinates have one sign, but for a `wrong` share of the rows.
Points quadrants(Index rows, double wrong = 0) {
  Random random = random_stream(1);
  std::normal_distribution<float> normal;
  Points points{.samples = Matrix(rows, 2)};
  for (Index row = 0; row < rows; ++row) {
    points.samples(row, 0) = normal(random);
    points.samples(row, 1) = normal(random);
    const bool flipped = std::bernoulli_distribution(wrong)(random);
    points.labels.of_row.push_back((points.samples.row(row).prod() > 0) != flipped ? 1 : 0);
  }
  return points;
}

double share_right(const NeuralNet& net, const Points& points) {
  const std::vector<int> best = best_classes(net.scores(points.samples));
  double right = 0;
  for (std::size_t row = 0; row < best.size(); ++row)
    right += best[row] == points.labels.of_row[row];
  return right / static_cast<double>(best.size());
}

void expect_gradient_matches_differences(const Perceptron& net) {
  Random random = random_stream(3);
  Vector parameters = net.initial_parameters(random).array() + 0.05F;
  const MiniBatch batch{
      Matrix{{0.5, -1, 2}, {1.5, 0.3, -0.7}, {-0.4, 0.9, 0.6}}, {0, 1, 1}, Vector{{1, 2, 0.5}}};
  const auto cost = [&](Vector& gradient) {
    gradient.setZero(parameters.size());
    return net.assess(parameters, batch, &gradient).loss + net.penalize(parameters, 0.3, gradient);
  };
  Vector gradient;
  Vector unused;
  cost(gradient);
  for (Index i = 0; i < parameters.size(); ++i) {
    constexpr float kStep = 1e-3F;
    const float value = parameters(i);
    parameters(i) = value + kStep;
    const double above = cost(unused);
    parameters(i) = value - kStep;
    const double below = cost(unused);
    parameters(i) = value;
    EXPECT_NEAR(gradient(i), (above - below) / (2 * kStep), 2e-3) << i;
  }
}

TEST(Perceptron, GradientsMatchFiniteDifferences) {
  for (const Activation activation : {Activation::kSigmoid, Activation::kTanh, Activation::kRelu}) {
    expect_gradient_matches_differences({{3, 4, 5, 3}, activation, OutputLayer::kSoftmax});
    expect_gradient_matches_differences({{3, 4, 3}, activation, OutputLayer::kSigmoid});
    expect_gradient_matches_differences({{3, 4, 1}, activation, OutputLayer::kSigmoid});
  }
  expect_gradient_matches_differences({{3, 2}});
}

TEST(Optimizers, FindTheFloorOfRosenbrocksValley) {
  const Objective rosenbrock = [](const Vector& point, Vector& gradient) {
    const double x = point(0);
    const double off = point(1) - x * x;
    gradient(0) = static_cast<float>(-2 * (1 - x) - 400 * x * off);
    gradient(1) = static_cast<float>(200 * off);
    return (1 - x) * (1 - x) + 100 * off * off;
  };
  for (const auto minimize : {minimize_by_conjugate_gradient, minimize_by_lbfgs}) {
    Vector point{{-1.2, 1}};
    int iterations = 0;
    minimize(rosenbrock, point, [&] { return ++iterations < 200; });
    EXPECT_THAT(point, MatrixNear(Vector{{1, 1}}, 1e-2));
  }
}

TEST(Adam, FirstMovesEachParameterByTheLearningRate) {
  Vector point{{1, 1}};
  Adam(2).step(point, Vector{{100, -0.01}}, 0.1F);
  EXPECT_THAT(point, MatrixNear(Vector{{0.9, 1.1}}, 1e-4));
}

TEST(NeuralNet, EveryOptimizerLearnsWhatNoLineCan) {
  const Points points = quadrants(200);
  const std::vector<NeuralNetOptions> all{
      {.hidden = {16}, .optimizer = Optimizer::kAdam, .learning_rate = 0.02},
      {.hidden = {16}, .optimizer = Optimizer::kGradientDescent, .batch = 10},
      {.hidden = {16}, .optimizer = Optimizer::kGradientDescent, .learning_rate = 1, .batch = 0},
      {.hidden = {16},
       .activation = Activation::kSigmoid,
       .lambda = 0.01,
       .optimizer = Optimizer::kConjugateGradient},
      {.hidden = {8, 8}, .activation = Activation::kTanh, .optimizer = Optimizer::kLbfgs}};
  for (const NeuralNetOptions& options : all) {
    const NeuralNet net = NeuralNet::fit(points.samples, points.labels, options);
    EXPECT_GT(share_right(net, points), 0.95);
    EXPECT_LT(net.history().back().training_cost, net.history().front().training_cost / 2);
  }
}

TEST(NeuralNet, StopsOnceTheValidationErrorStopsFalling) {
  const Points points = quadrants(200, 0.3);
  const std::vector<Epoch> history =
      NeuralNet::fit(points.samples, points.labels, {.epochs = 5000, .patience = 7}).history();

  const auto best = std::ranges::min_element(history, {}, [](const Epoch& epoch) {
    return std::pair(epoch.validation_error.value(), epoch.validation_cost.value());
  });
  EXPECT_EQ(history.end() - best, 1 + 7);
}

TEST(NeuralNet, MoreRestartsKeepALowerValidationError) {
  const Points points = quadrants(300);
  const auto error = [&](int restarts) {
    const NeuralNetOptions options{.hidden = {2},
                                   .optimizer = Optimizer::kLbfgs,
                                   .epochs = 3,
                                   .validation = 0.3,
                                   .restarts = restarts};
    return NeuralNet::fit(points.samples, points.labels, options).history().back().validation_error;
  };
  EXPECT_LT(error(12), error(1));
}

TEST(NeuralNet, ClassWeightsEvenOutThePrior) {
  const Matrix same = Matrix::Ones(4, 1);
  NeuralNetOptions options = NeuralNetOptions::logistic();
  const auto scores = [&] {
    return NeuralNet::fit(same, {{0, 0, 0, 1}, 2}, options).scores(Matrix{{1}});
  };

  EXPECT_THAT(scores(), MatrixNear(Matrix{{0.75, 0.25}}, 1e-3));
  options.class_weight = ClassWeight::kBalanced;
  EXPECT_THAT(scores(), MatrixNear(Matrix{{0.5, 0.5}}, 1e-3));
}

TEST(NeuralNet, IsTheSameOnAnyNumberOfThreads) {
  const Points points = quadrants(3000);
  const auto weights = [&](int threads) {
    set_thread_count(threads);
    return NeuralNet::fit(points.samples, points.labels,
                          {.hidden = {4}, .optimizer = Optimizer::kLbfgs, .epochs = 10})
        .weights(0);
  };
  const Matrix on_one = weights(1);
  EXPECT_THAT(weights(0), MatrixNear(on_one, 0));
}

TEST(NeuralNet, SaysWhenItDiverges) {
  const Points points = quadrants(50);
  const NeuralNetOptions options{.optimizer = Optimizer::kGradientDescent, .learning_rate = 1e6};
  EXPECT_THAT([&] { NeuralNet::fit(points.samples, points.labels, options); },
              FailsWith("diverged"));
}

}  // namespace
}  // namespace facespan
