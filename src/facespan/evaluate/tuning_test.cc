#include "facespan/evaluate/tuning.h"

#include "facespan/core/parallel.h"
#include "facespan/core/testing.h"
#include "facespan/evaluate/auto.h"
#include "facespan/pipeline/testing.h"

namespace facespan {
namespace {

Tuning tuned(const Dataset& data, const std::string& text, const TuningOptions& options = {}) {
  return choose_pipeline(Workspace(data), parse_pipeline_or_auto(text), data.all_rows(), {},
                         options);
}

TEST(Tuning, FindsThatOneAxisCannotPartEightClassesByEveryMethod) {
  const Dataset data = patterned_images(8, 6, 0.6);
  for (const char* rule : {"kfold:3", "loo", "per-class:4"}) {
    const Tuning tuning = tuned(data, "pca([1, 2, 7]) | knn", {.rule = SplitRule::parse(rule)});

    EXPECT_EQ(tuning.best.text(), "pca(7) | knn");
    EXPECT_EQ(tuning.method, rule);
    EXPECT_TRUE(tuning.options.at(0).at_edge);
    EXPECT_THAT(tuning.options[0].training, testing::Each(1));  // Each row is its own neighbour.
    EXPECT_LT(tuning.options[0].validation[0], 0.7);
  }
}

TEST(Tuning, KeepsCopiesTogetherSoNoiseScoresAtChance) {
  Dataset data = patterned_images(4, 40, 0);
  for (const Index row : every(data, 2, 1)) data.samples[row] = data.samples[row - 1];
  for (const char* text : {"oversample | lda | knn([1, 2])", "mirror | ridge([0.01, 1])"}) {
    EXPECT_THAT(tuned(data, text).options.at(0).validation, testing::Each(testing::Lt(0.45)))
        << text;
  }
}

TEST(Tuning, MakesDoWhenAFoldHasFewerAxesThanTheWholeSet) {
  const Dataset data = patterned_images(3, 4);
  EXPECT_EQ(tuned(data, "pca([2, 11]) | knn").options.at(0).validation[1], 1);
  EXPECT_THAT([&] { tuned(data, "pca([2, 12]) | knn"); }, FailsWith("cannot keep 12 components"));
}

TEST(Tuning, ScoresOnTheValidationRowsIfThereAreAny) {
  Dataset data = patterned_images(2, 8);
  for (const Index row : every(data, 2, 1)) data.samples[row].label ^= 1;
  const Tuning tuning =
      tune(Workspace(data), Pipeline::parse("knn([1, 3])"), every(data, 2, 0), every(data, 2, 1));
  EXPECT_THAT(tuning.options.at(0).validation, testing::Each(0));
}

TEST(Tuning, ByBalancedAccuracyGivesTheCommonestClassOnlyHalf) {
  const Dataset all = patterned_images(2, 20, 0);
  const Rows rows = all.all_rows();
  const Dataset data = subset(all, std::span(rows).first(25));
  const auto score = [&](bool balanced) {
    return tuned(data, "ridge([1e6, 1e7])", {.balanced = balanced}).options.at(0).validation[0];
  };
  EXPECT_NEAR(score(false), 0.8, 1e-9);
  EXPECT_NEAR(score(true), 0.5, 1e-9);
}

TEST(Tuning, PrefersTheLowerErrorForCompletion) {
  const Tuning tuning =
      tuned(patterned_images(3, 8), "ridge([1e9, 1, 1e6])", {.fit = {Half::kTop}});
  EXPECT_EQ(tuning.best.text(), "ridge(1)");
  EXPECT_EQ(tuning.measure, "rmse");
}

TEST(Tuning, NeedsARowToSpareWhereAutoTakesItsLikeliest) {
  const Dataset data = patterned_images(3, 1);
  EXPECT_THAT([&] { tuned(data, "ridge([1, 2])"); }, FailsWith("no class has one to spare"));
  EXPECT_TRUE(tuned(data, "auto").best.open_options().empty());
}

TEST(Auto, GivesOneAnswerOnAnyNumberOfThreads) {
  const Dataset data = patterned_images(4, 5, 0.5);
  const auto table = [&](int threads) {
    set_thread_count(threads);
    std::vector<std::pair<std::string, double>> rows;
    for (const Trial& trial : tuned(data, "auto").candidates)
      rows.emplace_back(trial.setting.text(), trial.validation);
    return rows;
  };
  const auto on_one = table(1);
  EXPECT_EQ(table(0), on_one);
  EXPECT_GT(on_one.at(0).second, 0.9);
}

}  // namespace
}  // namespace facespan
