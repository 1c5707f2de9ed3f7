// The ways that the methods take only when the problem is large.

#include "facespan/core/parallel.h"
#include "facespan/core/testing.h"
#include "facespan/learn/batch_descent.h"
#include "facespan/learn/linear_algebra.h"
#include "facespan/learn/neural_net.h"
#include "facespan/learn/pca.h"
#include "facespan/learn/svm.h"

namespace facespan {
namespace {

Matrix noise(Index rows, Index columns) {
  Matrix values(rows, columns);
  cv::RNG(1).fill(cv::Mat(rows, columns, CV_32F, values.data()), cv::RNG::NORMAL, 0, 1);
  return values;
}

Labels in_turn(Index rows, int classes) {
  Labels labels{.classes = classes};
  for (Index row = 0; row < rows; ++row) labels.of_row.push_back(row % classes);
  return labels;
}

TEST(LargeProblems, LeadingEigenvaluesAreThoseThatTheMatrixWasMadeFrom) {
  constexpr Index kSide = 520;
  const PreciseVector axis = noise(1, kSide).cast<double>().normalized();
  const PreciseMatrix mirror = PreciseMatrix::Identity(kSide, kSide) - 2 * axis.transpose() * axis;
  // The second falls further than single precision could follow.
  for (const double fall : {0.9, 0.25}) {
    const PreciseVector values =
        PreciseVector::NullaryExpr(kSide, [&](Index i) { return std::pow(fall, i); });
    const PreciseMatrix scaled = mirror * values.asDiagonal();

    const Spectrum spectrum = eigenpairs(scaled * mirror, 11);

    ASSERT_EQ(spectrum.values.size(), 11);
    for (Index i = 0; i < 11; ++i) {
      EXPECT_NEAR(spectrum.values(i) / values(i), 1, 1e-5);
      EXPECT_NEAR(std::abs(spectrum.vectors.row(i).dot(mirror.row(i))), 1, 1e-5);
    }
  }
}

// Perceptron::assess is itself checked against finite differences.
TEST(LargeProblems, AStepBySlicesAndBlocksIsTheStepOfTheWholeGradient) {
  const Matrix samples = noise(300, 1001);
  const Labels labels = in_turn(300, 3);
  const Perceptron net{.sizes = {1001, 310, 5, 3}};
  const Vector mean = Vector::Zero(samples.cols());
  const NetCost cost{samples, labels, mean, net, Vector::Ones(300)};
  Random random = random_stream(0);
  const Vector start = net.initial_parameters(random);
  Vector gradient = Vector::Zero(start.size());
  double loss = net.assess(start, {samples, labels.of_row, cost.weights}, &gradient).loss;
  loss += net.penalize(start, 300 * 0.25, gradient);

  Vector moved = start;
  const LossSums sums = BatchDescent(cost, false, 0.5, 0.25).step(moved, permutation(300, random));

  EXPECT_NEAR(sums.loss / loss, 1, 1e-5);
  EXPECT_THAT(moved, MatrixNear(Vector(start - 0.5F / 300 * gradient), 1e-5));
}

TEST(LargeProblems, ResultsDoNotDependOnTheThreads) {
  const Matrix samples = noise(1100, 1024);
  const Labels labels = in_turn(samples.rows(), 3);
  const auto results_on = [&](int threads) {
    set_thread_count(threads);
    return std::array<Matrix, 3>{
        Pca::fit(samples, {.components = {20}}).variances(),
        NeuralNet::fit(samples, labels, {.hidden = {200}, .epochs = 2}).scores(samples),
        Svm::fit(samples, labels).scores(samples)};
  };

  const auto alone = results_on(1);
  const auto together = results_on(0);

  EXPECT_THAT(together[0], MatrixNear(alone[0], 1e-4));
  EXPECT_THAT(together[1], MatrixNear(alone[1], 1e-5));
  EXPECT_THAT(together[2], MatrixNear(alone[2], 3e-3));  // Its solver stops within 1e-3.
}

}  // namespace
}  // namespace facespan
