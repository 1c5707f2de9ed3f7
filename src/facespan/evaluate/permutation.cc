#include "facespan/evaluate/permutation.h"

#include "facespan/core/parallel.h"
#include "facespan/core/progress.h"

namespace facespan {
namespace {

// Gives each unit the label of another.
void shuffle_among(const std::vector<Rows>& units, Dataset& data, Random& random) {
  std::vector<Sample> givers;
  givers.reserve(units.size());
  for (const Index other : permutation(std::ssize(units), random))
    givers.push_back(data.samples[units[other][0]]);
  for (std::size_t i = 0; i < units.size(); ++i) {
    for (const Index row : units[i]) {
      data.samples[row].label = givers[i].label;
      data.samples[row].votes = givers[i].votes;
    }
  }
}

std::vector<Rows> sets_of_copies(const Dataset& data, const Rows& rows) {
  std::map<std::pair<std::uint64_t, int>, Rows> alike;
  for (const Index row : rows)
    alike[{data.samples[row].fingerprint, data.samples[row].label}].push_back(row);
  const auto sets = alike | std::views::values;
  return {sets.begin(), sets.end()};
}

std::vector<double> means_of(const Evaluation& evaluation, const std::string& measure) {
  std::vector<double> means;
  for (const Result& result : evaluation.results) {
    const Metric* metric = result.find(measure);
    means.push_back(metric ? metric->estimate.mean : NAN);
  }
  return means;
}

// The true labels count as one of the shuffles, so it is never zero. So do ties, and shuffles that
// could not be measured, which errs on the side of doubt.
double p_value_of(double observed, const std::vector<double>& by_chance) {
  const auto reached =
      std::ranges::count_if(by_chance, [&](double value) { return !(value < observed - 1e-9); });
  return (reached + 1.0) / (by_chance.size() + 1.0);
}

}  // namespace

Dataset with_shuffled_labels(const Dataset& data, Random& random) {
  Dataset shuffled = data;
  std::vector<Rows> of_one_label;
  for (Rows& group : split_groups(data, data.all_rows())) {
    if (classes_in(data, group).size() == 1) {
      of_one_label.push_back(std::move(group));
    } else {
      shuffle_among(sets_of_copies(data, group), shuffled, random);
    }
  }
  shuffle_among(of_one_label, shuffled, random);
  return shuffled;
}

PermutationTest test_by_permutation(const Workspace& workspace, const Evaluation& evaluation) {
  EvaluationOptions options = evaluation.options;
  const int count = std::exchange(options.permutations, 0);
  options.illustrated = options.learning_curve = options.gradient_check = false;

  // With two classes the AUC also shows a weak signal that changes no answer.
  const bool has_auc = std::ranges::all_of(evaluation.results,
                                           [](const Result& result) { return result.find("auc"); });
  PermutationTest test{.measure = has_auc ? "auc" : evaluation.headline};
  test.by_chance.resize(evaluation.results.size());
  std::vector<double> best_by_chance;
  Progress progress("Shuffling the labels", count);
  parallel_stream(
      count,
      [&](Index i) {
        Random random =
            random_stream(options.seed, kMaxSplits + 1 + i);  // After those of the evaluation.
        const Dataset shuffled = with_shuffled_labels(workspace.data(), random);
        return means_of(evaluate(Workspace(shuffled, workspace), options), test.measure);
      },
      [&](Index /*i*/, const std::vector<double>& means) {
        for (std::size_t i = 0; i < means.size(); ++i) test.by_chance[i].push_back(means[i]);
        best_by_chance.push_back(std::ranges::max(means));
        progress.advance();
      });

  const std::vector<double> observed = means_of(evaluation, test.measure);
  for (std::size_t i = 0; i < observed.size(); ++i)
    test.p_values.push_back(p_value_of(observed[i], test.by_chance[i]));
  test.p_value_of_best = p_value_of(observed[evaluation.best.value()], best_by_chance);
  return test;
}

}  // namespace facespan
