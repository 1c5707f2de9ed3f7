#include "facespan/evaluate/predictions.h"

#include <algorithm>
#include <numeric>

#include "facespan/pipeline/model.h"

namespace facespan {
namespace {

double share(Index part, Index whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

}  // namespace

RowPrediction prediction_from(Index row, int truth, VectorView scores) {
  RowPrediction prediction{.row = row, .truth = truth};
  prediction.predicted = static_cast<int>(std::ranges::max_element(scores) - scores.begin());
  if (scores(truth) == kNoScore) return prediction;  // The model never saw this class.
  const Index ahead = (scores.array() > scores(truth)).count() +
                      (scores.head(truth).array() == scores(truth)).count();
  prediction.rank = static_cast<int>(ahead) + 1;
  return prediction;
}

double ClassTally::precision() const { return share(right, predicted); }
double ClassTally::recall() const { return share(right, tested); }
double ClassTally::f1() const { return share(2 * right, tested + predicted); }

std::vector<ClassTally> tally_classes(std::span<const RowPrediction> predictions, Index classes) {
  std::vector<ClassTally> tallies(classes);
  for (const RowPrediction& prediction : predictions) {
    ++tallies[prediction.truth].tested;
    if (prediction.predicted != kNoClass) ++tallies[prediction.predicted].predicted;
    if (prediction.right()) ++tallies[prediction.truth].right;
  }
  return tallies;
}

double accuracy(std::span<const RowPrediction> predictions) {
  return share(std::ranges::count_if(predictions, &RowPrediction::right), std::ssize(predictions));
}

double mean_over_classes(std::span<const ClassTally> tallies,
                         double (ClassTally::*metric)() const) {
  double sum = 0;
  int tested = 0;
  for (const ClassTally& tally : tallies) {
    if (tally.tested == 0) continue;
    sum += (tally.*metric)();
    ++tested;
  }
  return sum / tested;
}

std::vector<int> hardest_classes(std::span<const ClassTally> tallies) {
  std::vector<int> labels(tallies.size());
  std::iota(labels.begin(), labels.end(), 0);
  std::erase_if(labels, [&](int label) { return tallies[label].right == tallies[label].tested; });
  std::ranges::stable_sort(labels, {}, [&](int label) { return tallies[label].recall(); });
  return labels;
}

std::map<std::pair<int, int>, Index> confusion(std::span<const RowPrediction> predictions) {
  std::map<std::pair<int, int>, Index> counts;
  for (const RowPrediction& prediction : predictions)
    ++counts[{prediction.truth, prediction.predicted}];
  return counts;
}

std::vector<double> cumulative_matches(std::span<const RowPrediction> predictions, Index ranks) {
  std::vector<double> curve;
  curve.reserve(ranks);
  Index found = 0;
  for (int rank = 1; rank <= ranks; ++rank) {
    found += std::ranges::count(predictions, rank, &RowPrediction::rank);
    curve.push_back(share(found, std::ssize(predictions)));
  }
  return curve;
}

}  // namespace facespan
