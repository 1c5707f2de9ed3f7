// What each method does on small cases that can be worked out by hand or by a slower route.

#include <set>
#include <span>

#include "facespan/core/testing.h"
#include "facespan/learn/kernel_pca.h"
#include "facespan/learn/knn.h"
#include "facespan/learn/lda.h"
#include "facespan/learn/nystroem.h"
#include "facespan/learn/pca.h"
#include "facespan/learn/ridge_classifier.h"
#include "facespan/learn/standardizer.h"
#include "facespan/learn/svm.h"

namespace facespan {
namespace {

using testing::ElementsAre;

Matrix noise(Index rows, Index columns, Seed seed) {
  Random random = random_stream(seed);
  std::normal_distribution<float> normal;
  Matrix values(rows, columns);
  for (float& value : std::span(values.data(), values.size())) value = normal(random);
  return values;
}

bool near(const Matrix& a, const Matrix& b, float tolerance) {
  return testing::Matches(MatrixNear(b, tolerance))(a);
}

TEST(Pca, OneAxisDescribesPointsOnALine) {
  // The points lie -5, 0 and 5 from their mean, so the sample variance is 50 / 2.
  const Matrix points{{1, 1}, {4, 5}, {7, 9}};
  const Pca pca = Pca::fit(points);

  EXPECT_THAT(pca.variances(), MatrixNear(Matrix{{25}}, 1e-4));
  EXPECT_THAT(pca.reconstruct(pca.transform(points)), MatrixNear(points, 1e-4));
  EXPECT_THAT([&] { Pca::fit(points, {.components = {2}}); }, FailsWith("only 1 axis"));
}

TEST(Pca, RefusesWhatHasNoAxes) {
  EXPECT_THAT([] { Pca::fit(Matrix{{1, 2}, {1, 2}}); }, FailsWith("all alike"));
  EXPECT_THAT([] { Pca::fit(Matrix{{1, 2}, {NAN, 2}}); }, FailsWith("not a finite number"));
}

TEST(Pca, KeepsASmallColumnBesideAHugeOne) {
  Matrix points = noise(50, 2, 1);
  points.col(0) *= 1e5;
  EXPECT_EQ(Pca::fit(points).axes().rows(), 2);
}

RC_GTEST_PROP(Pca, AllAxesKeepEveryDistanceByEitherRoute, (Seed seed)) {
  const Matrix points = noise(*rc::gen::inRange(2, 20), *rc::gen::inRange(1, 20), seed);
  const Matrix codes = Pca::fit(points).transform(points);
  RC_ASSERT(near(distances(codes, codes, DistanceMetric::kEuclidean),
                 distances(points, points, DistanceMetric::kEuclidean), 2e-2));
}

TEST(KernelPca, WithTheLinearKernelIsPca) {
  const Matrix points = noise(20, 5, 2);
  const Matrix others = noise(3, 5, 3);
  const KernelPca kernel_pca = KernelPca::fit(points, {.kernel = {.kind = KernelKind::kLinear}});

  const Matrix expected = Pca::fit(points).transform(others).cwiseAbs();
  EXPECT_THAT(Matrix(kernel_pca.transform(others).cwiseAbs()), MatrixNear(expected, 1e-4));
}

TEST(Nystroem, DotProductsGiveTheKernelEvenWithCopies) {
  const Matrix points{{0, 0}, {1, 0}, {1, 0}, {0, 2}};
  const Matrix features = Nystroem::fit(points, {.kernel = {.gamma = 0.5}}).transform(points);

  EXPECT_NEAR(features.row(0).dot(features.row(1)), std::exp(-0.5), 1e-3);
  EXPECT_NEAR(features.row(1).dot(features.row(3)), std::exp(-2.5), 1e-3);
}

TEST(Lda, IgnoresTheDirectionInWhichClassesSpreadMost) {
  const Matrix points{{-9, 0.1}, {9, -0.1}, {-9, -0.1}, {9, 0.1},
                      {-8, 1.1}, {10, 0.9}, {-8, 0.9},  {10, 1.1}};
  const Lda lda = Lda::fit(points, {{0, 0, 0, 0, 1, 1, 1, 1}, 2});
  // The axis is the means' difference (1, 1) over the variances (81, 0.01).
  EXPECT_NEAR(lda.axes()(0, 0) / lda.axes()(0, 1), 0.01 / 81, 1e-5);
}

TEST(Lda, CopesWithOneSampleOfEachClass) {
  const Matrix points = noise(4, 10, 4);
  const Labels labels{{0, 1, 2, 3}, 4};
  const Matrix codes = Lda::fit(points, labels).transform(points);

  EXPECT_EQ(codes.cols(), 3);
  EXPECT_THAT(best_classes(Knn::fit(codes, labels).scores(codes)), ElementsAre(0, 1, 2, 3));
  EXPECT_THAT([&] { Lda::fit(points, labels, {.shrinkage = 0}); }, FailsWith("singular"));
}

TEST(Ridge, AtLambdaZeroSharesTheWeightBetweenEqualColumns) {
  const Ridge ridge = Ridge::fit(Matrix{{0, 0}, {1, 1}, {2, 2}}, Matrix{{1}, {3}, {5}}, {0});

  EXPECT_THAT(ridge.weights(), MatrixNear(Matrix{{1, 1}}, 1e-5));
  EXPECT_THAT(ridge.predict(Matrix{{10, 10}}), MatrixNear(Matrix{{21}}, 1e-4));
}

RC_GTEST_PROP(Ridge, AWeightOfTwoCountsAsTwoRows, (Seed seed, bool free)) {
  const Matrix samples = noise(6, *rc::gen::inRange(1, 12), seed);
  const Matrix targets = noise(6, 2, seed + 1);
  const RidgeOptions options{0.5, free ? Intercept::kFree : Intercept::kPenalized};
  const std::vector<Index> rows{0, 0, 1, 2, 3, 4, 5};

  const Ridge weighted = Ridge::fit(samples, targets, options, Vector{{2, 1, 1, 1, 1, 1}});
  const Ridge repeated =
      Ridge::fit(select_rows(samples, rows), select_rows(targets, rows), options);
  RC_ASSERT(near(weighted.predict(samples), repeated.predict(samples), 1e-3));
}

RC_GTEST_PROP(RidgePath, LeavingAGroupOutEqualsRefittingWithoutIt, (Seed seed, bool free)) {
  const Matrix samples = noise(8, *rc::gen::inRange(1, 16), seed);
  const Matrix targets = noise(8, 2, seed + 1);
  const Vector weights{{1, 2, 1, 3, 1, 1, 2, 1}};
  const RidgeOptions options{2, free ? Intercept::kFree : Intercept::kPenalized};

  const Matrix left_out = RidgePath(samples, targets, options.intercept, weights)
                              .leave_out({{0, 1}, {2}, {3, 4, 5}, {6, 7}}, {{options.lambda}})[0];
  const Ridge refit =
      Ridge::fit(samples.bottomRows(6), targets.bottomRows(6), options, weights.tail(6));
  RC_ASSERT(near(left_out.topRows(2), refit.predict(samples.topRows(2)), 2e-2));
}

TEST(RidgeClassifier, CutsTwoCodesAtTheirMidpoint) {
  const Matrix points{{0}, {10}};
  for (const TargetCodes codes : {TargetCodes{-1, 1}, {0, 1}, {1, 30}, {30, 1}}) {
    const auto classifier =
        RidgeClassifier::fit(points, {{0, 1}, 2}, {.ridge = {0}, .codes = codes});
    EXPECT_THAT(classifier.scores(Matrix{{4}, {10}}),
                MatrixNear(Matrix{{0.2, -0.2}, {-1, 1}}, 1e-5));
  }
}

TEST(Knn, MeasuresEachDistance) {
  const Matrix from{{3, 0}};
  const Matrix to{{1, 1}};
  EXPECT_NEAR(distances(from, to, DistanceMetric::kEuclidean)(0, 0), std::sqrt(5), 1e-6);
  EXPECT_NEAR(distances(from, to, DistanceMetric::kL1)(0, 0), 3, 1e-6);
  EXPECT_NEAR(distances(from, to, DistanceMetric::kCosine)(0, 0), 1 - std::sqrt(0.5), 1e-6);
  EXPECT_NEAR(distances(from, to, DistanceMetric::kChiSquare)(0, 0), 4.0 / 4 + 1, 1e-6);
}

TEST(Knn, VotesAndBreaksTiesByTheNearest) {
  const Matrix points{{0}, {3}, {4}, {9}, {9}};
  const Labels labels{{0, 1, 1, 1, 1}, 2};
  const auto best = [&](const KnnOptions& options) {
    return best_classes(Knn::fit(points, labels, options).scores(Matrix{{1}}))[0];
  };
  EXPECT_EQ(best({.k = 2}), 0);
  EXPECT_EQ(best({.k = 3}), 1);
  EXPECT_EQ(best({.k = 3, .class_weight = ClassWeight::kBalanced}), 0);
}

TEST(Svm, PutsTheMarginsOnTheNearestPoints) {
  const Svm svm = Svm::fit(Matrix{{-5}, {1}, {3}, {20}}, {{0, 0, 1, 1}, 2},
                           {.c = 100, .kernel = {.kind = KernelKind::kLinear}});
  EXPECT_THAT(svm.scores(Matrix{{1}, {2}, {4}}),
              MatrixNear(Matrix{{1, -1}, {0, 0}, {-2, 2}}, 1e-3));
}

TEST(Svm, LearnsExclusiveOrWithTheGaussianKernel) {
  const Matrix corners{{0, 0}, {1, 1}, {0, 1}, {1, 0}};
  const Svm svm = Svm::fit(corners, {{0, 0, 1, 1}, 2});
  EXPECT_THAT(best_classes(svm.scores(corners)), ElementsAre(0, 0, 1, 1));
}

TEST(Standardizer, LeavesAConstantColumnAtZero) {
  const Matrix points{{1, 0.1}, {5, 0.1}};
  EXPECT_THAT(Standardizer::fit(points).transform(Matrix{{7, 3}}),
              MatrixNear(Matrix{{2, 0}}, 1e-6));
}

RC_GTEST_PROP(HoldOut, NeverPartsAGroupNorTakesAWholeClass, (Seed seed)) {
  Labels labels{.classes = 3};
  const int groups = *rc::gen::inRange(3, 30);
  for (int row = 0; row < 2 * groups; ++row) {
    labels.groups.push_back(row % groups);
    labels.of_row.push_back(row % groups % 3);
  }
  Random random = random_stream(seed);
  const Partition rows = hold_out(labels, 0.9, random);

  std::set<int> kept_classes;
  for (const Index row : rows.kept) {
    kept_classes.insert(labels.of_row[row]);
    RC_ASSERT(std::ranges::count(rows.kept, (row + groups) % (2 * Index{groups})) == 1);
  }
  RC_ASSERT(kept_classes.size() == 3U);
}

}  // namespace
}  // namespace facespan
