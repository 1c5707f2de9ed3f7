#include <numeric>

#include "facespan/pipeline/stages/list.h"

namespace facespan {
namespace {

std::vector<std::vector<Index>> shuffled_rows_by_class(const TrainingSet& set) {
  Random random = random_stream(set.seed);
  std::vector<std::vector<Index>> by_class(set.labels.classes);
  for (const Index row : permutation(set.labels.size(), random)) {
    by_class[set.labels.of_row[row]].push_back(row);
  }
  return by_class;
}

TrainingSet oversampled(const TrainingSet& set) {
  const Index largest = std::ranges::max(set.labels.class_sizes());
  require_storable(largest * set.labels.classes, set.samples.view().cols());
  std::vector<Index> rows(set.labels.size());
  std::iota(rows.begin(), rows.end(), 0);
  for (const std::vector<Index>& own : shuffled_rows_by_class(set)) {
    for (Index i = std::ssize(own); i < largest; ++i) rows.push_back(own[i % own.size()]);
  }
  TrainingSet result = set.select(rows);
  std::fill(result.added.begin() + set.labels.size(), result.added.end(), true);
  return result;
}

TrainingSet undersampled(const TrainingSet& set) {
  const Index smallest = std::ranges::min(set.labels.class_sizes());
  std::vector<Index> rows;
  for (const std::vector<Index>& own : shuffled_rows_by_class(set)) {
    rows.insert(rows.end(), own.begin(), own.begin() + smallest);
  }
  std::ranges::sort(rows);
  return set.select(rows);
}

Operation make_noise(Arguments& arguments) {
  float sigma = 0.05F;
  bool only_copies = false;
  arguments.number("sigma", sigma, {0, 1e6}, "Its standard deviation; pixels run from 0 to 1");
  arguments.word("rows", only_copies, {{"all", false}, {"copies", true}},
                 "Every row, or only the copies that `oversample` added");
  const auto apply = [=](TrainingSet set) {
    Random random = random_stream(set.seed);
    std::normal_distribution<float> normal;
    Matrix samples = set.samples.view();
    for (Index row = 0; row < samples.rows(); ++row) {
      if (only_copies && !set.added[row]) continue;
      for (float& value : samples.row(row)) value += sigma * normal(random);
    }
    set.samples = std::move(samples);
    return set;
  };
  return Augmenter{.apply = apply, .follows = only_copies ? "oversample" : ""};
}

}  // namespace

Stage mirror_stage() {
  return {"mirror", "Adds each image's mirror image",
          [](Arguments& /*arguments*/) { return Mirror{}; }};
}

Stage oversample_stage() {
  return {"oversample", "Repeats rows until each class is as large as the largest",
          [](Arguments& /*arguments*/) {
            return Augmenter{.apply = oversampled, .only_picks_rows = true};
          }};
}

Stage undersample_stage() {
  return {"undersample", "Drops rows until each class is as small as the smallest",
          [](Arguments& /*arguments*/) {
            return Augmenter{.apply = undersampled, .only_picks_rows = true};
          }};
}

Stage noise_stage() { return {"noise", "Adds Gaussian noise to the vectors", make_noise}; }

}  // namespace facespan
