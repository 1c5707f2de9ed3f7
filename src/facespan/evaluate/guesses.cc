#include "facespan/evaluate/guesses.h"

#include <algorithm>
#include <numeric>

#include "facespan/pipeline/model.h"

namespace facespan {
namespace {

double share(Index part, Index whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

}  // namespace

Guess guess_from(Index row, int truth, VectorView scores) {
  Guess guess{.row = row, .truth = truth};
  guess.predicted = static_cast<int>(std::ranges::max_element(scores) - scores.begin());
  if (scores(truth) == kNoScore) return guess;  // The model never saw this class.
  const Index ahead = (scores.array() > scores(truth)).count() +
                      (scores.head(truth).array() == scores(truth)).count();
  guess.rank = static_cast<int>(ahead) + 1;
  return guess;
}

double ClassTally::precision() const { return share(right, predicted); }
double ClassTally::recall() const { return share(right, tested); }
double ClassTally::f1() const { return share(2 * right, tested + predicted); }

std::vector<ClassTally> tally_classes(std::span<const Guess> guesses, Index classes) {
  std::vector<ClassTally> tallies(classes);
  for (const Guess& guess : guesses) {
    ++tallies[guess.truth].tested;
    if (guess.predicted != kNoClass) ++tallies[guess.predicted].predicted;
    if (guess.right()) ++tallies[guess.truth].right;
  }
  return tallies;
}

double accuracy(std::span<const Guess> guesses) {
  return share(std::ranges::count_if(guesses, &Guess::right), std::ssize(guesses));
}

double mean_over_classes(std::span<const ClassTally> tallies,
                         double (ClassTally::*figure)() const) {
  double sum = 0;
  int tested = 0;
  for (const ClassTally& tally : tallies) {
    if (tally.tested == 0) continue;
    sum += (tally.*figure)();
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

std::map<std::pair<int, int>, Index> confusion(std::span<const Guess> guesses) {
  std::map<std::pair<int, int>, Index> counts;
  for (const Guess& guess : guesses) ++counts[{guess.truth, guess.predicted}];
  return counts;
}

std::vector<double> cumulative_matches(std::span<const Guess> guesses, Index ranks) {
  std::vector<double> curve;
  curve.reserve(ranks);
  Index found = 0;
  for (int rank = 1; rank <= ranks; ++rank) {
    found += std::ranges::count(guesses, rank, &Guess::rank);
    curve.push_back(share(found, std::ssize(guesses)));
  }
  return curve;
}

}  // namespace facespan
