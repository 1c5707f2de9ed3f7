#include "facespan/data/splits.h"

#include <set>

#include "facespan/core/testing.h"

namespace facespan {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;

// Row i holds the one number `values[i]`, so equal values are copies.
Dataset table(const std::vector<int>& values, const std::vector<std::string>& labels) {
  Dataset data{.samples = std::vector<Sample>(values.size())};
  Matrix numbers(data.size(), 1);
  std::ranges::copy(values, numbers.data());
  assign_numbers(data, numbers);
  assign_classes(data, labels);
  return data;
}

Dataset classes_of(const std::vector<int>& sizes) {
  std::vector<int> values;
  std::vector<std::string> labels;
  for (std::size_t label = 0; label < sizes.size(); ++label) {
    for (int i = 0; i < sizes[label]; ++i) {
      values.push_back(static_cast<int>(values.size()));
      labels.push_back(std::to_string(label));
    }
  }
  return table(values, labels);
}

std::vector<Split> split(const Dataset& data, const char* rule, int repeats = 1, Seed seed = 0) {
  return make_splits(data, data.all_rows(), SplitRule::parse(rule), repeats, seed);
}

TEST(Splits, FirstTakesTheStartOfEachClassOnce) {
  const std::vector<Split> splits = split(classes_of({3, 4}), "first:2", 10);

  ASSERT_EQ(splits.size(), 1);
  EXPECT_THAT(splits[0].training, ElementsAre(0, 1, 3, 4));
  EXPECT_THAT(splits[0].test, ElementsAre(2, 5, 6));
}

TEST(Splits, PerClassDrawsAfreshForEachRepeatAndSeed) {
  const Dataset data = classes_of({10, 10, 10});

  const std::vector<Split> splits = split(data, "per-class:3", 2);

  EXPECT_THAT(data.class_counts(splits[0].training), Each(3));
  EXPECT_THAT(data.class_counts(splits[0].test), Each(7));
  EXPECT_NE(splits[0].training, splits[1].training);
  EXPECT_EQ(splits[0].training, split(data, "per-class:3")[0].training);
  EXPECT_NE(splits[0].training, split(data, "per-class:3", 1, 7)[0].training);
}

TEST(Splits, HoldoutKeepsTheClassesInProportion) {
  const Dataset data = classes_of({80, 20});

  const Split parts = split(data, "holdout:0.1,0.2")[0];

  EXPECT_THAT(data.class_counts(parts.training), ElementsAre(56, 14));
  EXPECT_THAT(data.class_counts(parts.validation), ElementsAre(8, 2));
  EXPECT_THAT(data.class_counts(parts.test), ElementsAre(16, 4));
}

TEST(Splits, HoldoutTakesItsShareOfManySmallClasses) {
  EXPECT_EQ(split(classes_of(std::vector(50, 2)), "holdout:0.1")[0].test.size(), 10);
}

TEST(Splits, FoldsTestEachRowOnceAndAreStratified) {
  const Dataset data = classes_of({10, 5, 20});
  std::multiset<Index> tested;
  for (const Split& fold : split(data, "kfold")) {
    EXPECT_THAT(data.class_counts(fold.test), ElementsAre(2, 1, 4));
    tested.insert(fold.test.begin(), fold.test.end());
  }
  EXPECT_THAT(tested, ::testing::ElementsAreArray(data.all_rows()));
}

TEST(Splits, LeaveOneOutLeavesACopyOutToo) {
  const std::vector<Split> splits = split(table({7, 8, 7}, {"a", "b", "a"}), "loo");

  ASSERT_EQ(splits.size(), 2);
  EXPECT_THAT(splits[0].test, ElementsAre(0, 2));
}

RC_GTEST_PROP(Splits, RandomRulesNeverPartCopiesOrGroups, (Seed seed, bool grouped)) {
  Random random(seed);
  std::vector<int> values;
  std::vector<std::string> labels;
  std::vector<std::string> groups;
  for (int row = 0; row < 90; ++row) {
    values.push_back(row % 9 == 8 ? static_cast<int>(random() % row) : row);
    labels.push_back(std::to_string(random() % 3));
    groups.push_back(std::to_string(row / 3));
  }
  Dataset data = table(values, labels);
  if (grouped) assign_groups(data, groups);

  const char* rule = *rc::gen::element("per-class:2", "holdout:0.2,0.3", "kfold:3", "loo");
  for (const Split& parts : split(data, rule, 2, seed)) {
    std::map<std::string, const Rows*> side_of;
    for (const Rows* side : {&parts.training, &parts.validation, &parts.test}) {
      for (const Index row : *side) {
        RC_ASSERT(side_of.emplace(fmt::format("={}", values[row]), side).first->second == side);
        if (grouped) RC_ASSERT(side_of.emplace(groups[row], side).first->second == side);
      }
    }
  }
}

TEST(Splits, RulesThatCannotWorkAreExplained) {
  const Dataset data = classes_of({2, 2});
  EXPECT_THAT([&] { split(data, "per-class:2"); }, FailsWith("nothing to test on"));
  EXPECT_THAT([&] { split(data, "kfold:5"); }, FailsWith("5 folds of 4 distinct samples"));
  EXPECT_THAT([&] { split(data, "given"); }, FailsWith("no test rows of its own"));
  EXPECT_THAT([&] { split(data, "kfolds:2"); }, FailsWith("did you mean 'kfold'"));
  EXPECT_THAT([&] { split(data, "holdout:20"); }, FailsWith("less than 1"));
  EXPECT_THAT([&] { split(data, "first:x"); }, FailsWith("whole number"));
  EXPECT_THAT([&] { split(data, "kfold:2", 1'000'000); }, FailsWith("past the limit"));
}

}  // namespace
}  // namespace facespan
