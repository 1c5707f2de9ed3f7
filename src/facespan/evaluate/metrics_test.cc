#include "facespan/core/testing.h"
#include "facespan/evaluate/breakdowns.h"
#include "facespan/evaluate/predictions.h"
#include "facespan/evaluate/roc.h"
#include "facespan/evaluate/statistics.h"

namespace facespan {
namespace {

using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::Pointwise;
using Values = std::vector<double>;

std::vector<ScoredPair> pairs_of(const std::vector<float>& genuine,
                                 const std::vector<float>& impostors) {
  std::vector<ScoredPair> pairs;
  pairs.reserve(genuine.size() + impostors.size());
  for (const float score : genuine) pairs.push_back({score, true});
  for (const float score : impostors) pairs.push_back({score, false});
  return pairs;
}

// One value for each cluster.
Metric metric_of(const Values& values) {
  Metric metric{.values = {estimate(values).mean}};
  for (int i = 0; i < std::ssize(values); ++i) metric.terms.add(i, values[i], 1);
  metric.estimate = estimate(metric.values, {.terms = metric.terms});
  return metric;
}

TEST(Statistics, TheIntervalIsStudentsOverTheClusters) {
  // Printed tables give t = 2.776 for four degrees of freedom, and 3.182 for three.
  const Estimate five = metric_of({1, 2, 3, 4, 5}).estimate;
  EXPECT_DOUBLE_EQ(five.mean, 3);
  EXPECT_NEAR(five.interval->high, 3 + 2.776 * std::sqrt(2.5 / 5), 1e-3);
  EXPECT_NEAR(metric_of({0, 0, 0, 4}).estimate.interval->high, 1 + 3.182, 1e-3);
  EXPECT_NEAR(estimate(Values{1, 2, 3, 4, 5}).deviation, std::sqrt(2.5), 1e-12);
}

TEST(Statistics, TestingTheSameClustersAgainTellsNothingNew) {
  ClusteredMean terms = metric_of({1, 2, 3, 4, 5}).terms;
  terms.add(ClusteredMean(terms));
  EXPECT_NEAR(terms.variance(), 2.5 / 5, 1e-12);
}

TEST(Statistics, APerfectScoreOnFewTrialsStaysUncertain) {
  // Wilson's lower bound for n of n is n / (n + 1.96^2).
  const Estimate perfect = estimate(Values{1, 1, 1}, {.trials = 20});
  EXPECT_NEAR(perfect.interval->low, 20 / 23.8415, 1e-4);
  EXPECT_DOUBLE_EQ(perfect.interval->high, 1);
}

TEST(Statistics, ClustersFollowThePairedTTest) {
  // The differences have a mean of 1.5 and a variance of 6: t = 1.732 on seven degrees of freedom.
  EXPECT_NEAR(p_value_between(metric_of({8, 0, 2, 9, 4, 9, 6, 6}),
                              metric_of({10, 1, 2, 8, 2, 6, 2, 1}), {}),
              0.12687, 1e-4);
}

TEST(Statistics, AFewClustersProveLittleHoweverAlikeTheyAre) {
  // Three coins all fall alike one time in four.
  EXPECT_DOUBLE_EQ(p_value_between(metric_of({1, 1, 1}), metric_of({0, 0, 0}), {}), 0.25);
}

TEST(Statistics, HolmScalesTheSmallestMost) {
  EXPECT_THAT(corrected_p_values(Values{0.04, 0.01, 0.03}),
              Pointwise(DoubleNear(1e-12), Values{0.06, 0.03, 0.06}));
}

TEST(ClusteredRate, ComparisonsOfNobodyCountOneEach) {
  ClusteredRate rate;
  for (int i = 0; i < 200; ++i) rate.add(-1, -1, i < 30);
  EXPECT_DOUBLE_EQ(rate.share(), 0.15);
  EXPECT_NEAR(rate.independent_trials(), 200, 1e-9);
}

TEST(ClusteredRate, PeopleWhoAlwaysOrNeverFailCountOnceEach) {
  // Five people, less what Student's t of 2.776 for four degrees of freedom takes.
  ClusteredRate rate;
  for (int i = 0; i < 500; ++i) rate.add(i % 5, i % 5, i % 5 == 0);
  EXPECT_NEAR(rate.independent_trials(), 5 * std::pow(1.96 / 2.776, 2), 0.01);
}

TEST(ClusteredRate, ItsIntervalHoldsTheTruthWhereAPlainOneDoesNot) {
  // A fifth of the people match others nine times as readily: 0.01 * (0.8 + 0.2 * 9)^2 in all.
  constexpr double kTruth = 0.0676;
  constexpr int kPeople = 40;
  constexpr int kRuns = 1000;
  Random random = random_stream(1);
  std::uniform_real_distribution<double> uniform;
  std::array<int, 2> held{};
  for (int run = 0; run < kRuns; ++run) {
    std::array<double, kPeople> readiness{};
    for (double& own : readiness) own = uniform(random) < 0.2 ? 0.9 : 0.1;
    ClusteredRate rate;
    for (int first = 0; first < kPeople; ++first) {
      for (int i = 0; i < 2 * first; ++i)
        rate.add(first, i / 2, uniform(random) < readiness[first] * readiness[i / 2]);
    }
    const std::array trials{rate.independent_trials(), static_cast<double>(rate.trials())};
    for (const int way : {0, 1}) {
      const Interval interval = *estimate(Values{rate.share()}, {.trials = trials[way]}).interval;
      held[way] += interval.low <= kTruth && kTruth <= interval.high ? 1 : 0;
    }
  }
  EXPECT_GT(held[0], 0.9 * kRuns);
  EXPECT_LT(held[1], 0.6 * kRuns);
}

TEST(Roc, MetricsOfASmallExample) {
  const Roc roc = Roc::of(pairs_of({9, 8, 7, 2}, {6, 3, 1, 0})).value();

  EXPECT_DOUBLE_EQ(roc.area(), 14.0 / 16);
  EXPECT_DOUBLE_EQ(roc.equal_error_rate(), 0.25);
  EXPECT_DOUBLE_EQ(roc.true_accepts_at(0.49), 0.75);
  EXPECT_DOUBLE_EQ(roc.true_accepts_at(0.5), 1);
  EXPECT_DOUBLE_EQ(roc.best_threshold(), 6.5);
}

TEST(Roc, TheVarianceOfTheAreaIsDeLongs) {
  // The true pairs beat 1, 1, 1 and 1/2 of the false ones, which are beaten by 3/4, 3/4, 1 and 1.
  std::vector<ScoredPair> pairs = pairs_of({9, 8, 7, 2}, {6, 3, 1, 0});
  for (int i = 0; i < 8; ++i) pairs[i].first.person = i;
  const double squares = 3 * std::pow(1.0 / 8, 2) + std::pow(3.0 / 8, 2) + 4 * std::pow(1.0 / 8, 2);
  EXPECT_NEAR(Roc::of(pairs)->area_terms(pairs).variance(), squares / 16 * 8 / 7, 1e-12);
}

TEST(Roc, AFailedPairIsWrongAtEveryThreshold) {
  const Roc roc = Roc::of(pairs_of({5, failing_score(true)}, {1, failing_score(false)})).value();

  EXPECT_DOUBLE_EQ(roc.area(), 0.25);
  EXPECT_DOUBLE_EQ(roc.true_accepts_at(1), 0.5);
  EXPECT_DOUBLE_EQ(roc.best_threshold(), 3);
}

TEST(Roc, AFoldHasNoSayInItsOwnThreshold) {
  const std::vector<ScoredPair> pairs{{10, true, 0}, {8, false, 0}, {3, true, 1}, {1, false, 1}};

  EXPECT_EQ(threshold_from_other_folds(pairs, 0), 2);
  EXPECT_EQ(threshold_from_other_folds(pairs, 1), 9);
}

RC_GTEST_PROP(Roc, AreaIsTheChanceThatAGenuinePairWins, ()) {
  const auto scores = rc::gen::nonEmpty(
      rc::gen::container<std::vector<float>>(rc::gen::cast<float>(rc::gen::inRange(0, 9))));
  const std::vector<float> genuine = *scores;
  const std::vector<float> impostors = *scores;
  double wins = 0;
  for (const float ours : genuine) {
    for (const float theirs : impostors) wins += ours > theirs ? 1 : ours == theirs ? 0.5 : 0;
  }
  const double area = Roc::of(pairs_of(genuine, impostors))->area();
  RC_ASSERT(std::abs(area * genuine.size() * impostors.size() - wins) < 1e-6);
}

RC_GTEST_PROP(Roc, TheThresholdAtARateIsTheLowestThatKeepsToIt, ()) {
  const auto scores = rc::gen::nonEmpty(
      rc::gen::container<std::vector<float>>(rc::gen::cast<float>(rc::gen::inRange(0, 9))));
  const std::vector<float> genuine = *scores;
  const std::vector<float> impostors = *scores;
  const double rate = *rc::gen::inRange(1, 16) / 16.0;
  const auto share = [](const std::vector<float>& all, double least) {
    return 1.0 * std::ranges::count_if(all, [&](float score) { return score >= least; }) /
           all.size();
  };
  const double threshold = *threshold_at_rate(pairs_of(genuine, impostors), rate);
  RC_ASSERT(share(impostors, threshold) <= rate);
  for (const float lower : genuine) RC_ASSERT(lower >= threshold || share(impostors, lower) > rate);
}

TEST(QualityTally, RejectsThePoorestFirst) {
  // Four faces, of which the poorest and the third are misnamed.
  QualityTally tally;
  tally.add({.predictions =
                 {{0, 0, 1, 2, 0.1F}, {1, 0, 0, 1, 0.2F}, {2, 0, 1, 2, 0.3F}, {3, 0, 0, 1, 0.4F}},
             .qualities = {0.1F, 0.2F, 0.3F, 0.4F}});
  std::vector<std::tuple<double, float, double>> points;
  for (const QualityPoint& point : tally.curve())
    points.emplace_back(point.rejected, point.least_quality, point.error);
  EXPECT_EQ(points, (decltype(points){{0, 0.1F, 0.5}, {0.25, 0.2F, 1.0 / 3}, {0.5, 0.3F, 0.5}}));
}

TEST(Predictions, RankCountsTheClassesAhead) {
  const RowPrediction prediction = prediction_from(0, 2, Vector{{0.1F, 0.5F, 0.3F, 0.3F}});
  EXPECT_EQ(prediction.predicted, 1);
  EXPECT_EQ(prediction.rank, 2);
}

TEST(Predictions, MetricsByClass) {
  // Class 0 is named 3 times of 4 and class 1 once of 2; class 2 is never tested.
  const std::vector<RowPrediction> predictions{{0, 0, 0, 1}, {1, 0, 0, 1}, {2, 0, 0, 1},
                                               {3, 0, 1, 2}, {4, 1, 1, 1}, {5, 1, kNoClass, 0}};

  const std::vector<ClassTally> tallies = tally_classes(predictions, 3);

  EXPECT_DOUBLE_EQ(accuracy(predictions), 4.0 / 6);
  EXPECT_DOUBLE_EQ(mean_over_classes(tallies, &ClassTally::recall), (0.75 + 0.5) / 2);
  EXPECT_DOUBLE_EQ(tallies[1].precision(), 0.5);
  EXPECT_DOUBLE_EQ(tallies[0].f1(), 2 * 0.75 / 1.75);
  EXPECT_THAT(hardest_classes(tallies), ElementsAre(1, 0));
  EXPECT_THAT(cumulative_matches(predictions, 3), ElementsAre(4.0 / 6, 5.0 / 6, 5.0 / 6));
}

}  // namespace
}  // namespace facespan
