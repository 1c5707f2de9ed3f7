// Simulated studies, whose truth is known because they can be drawn again and again.

#include "facespan/core/parallel.h"
#include "facespan/core/testing.h"
#include "facespan/evaluate/results.h"

namespace facespan {
namespace {

struct Simulation {
  std::string name;
  int classes = 0;  // From ten on, they are people, who are drawn anew for each study.
  int each = 0;
  double noise = 0;
  EvaluationOptions options;
};

// Samples scatter about their class's centre, and some people's scatter far more than others'.
Dataset simulated_set(const Simulation& simulation, double noise, Random& random) {
  constexpr Index kWidth = 8;
  const bool has_people = simulation.classes >= 10;
  std::normal_distribution<float> normal;
  const auto draw = [&] {
    return Vector(Vector::NullaryExpr(kWidth, [&] { return normal(random); }));
  };
  Matrix numbers(simulation.classes * simulation.each, kWidth);
  std::vector<std::string> labels;
  for (int label = 0; label < simulation.classes; ++label) {
    const Vector centre = has_people ? draw() : Vector(1.5F * Vector::Unit(kWidth, label));
    const auto spread =
        static_cast<float>(has_people ? noise * std::exp(0.3 * normal(random)) : noise);
    for (int i = 0; i < simulation.each; ++i) {
      numbers.row(std::ssize(labels)) = centre + spread * draw();
      labels.push_back(fmt::format("c{}", label));
    }
  }
  Dataset data{.samples = std::vector<Sample>(labels.size())};
  assign_classes(data, labels);
  assign_numbers(data, numbers);
  return data;
}

struct SimulatedStudy {
  Metric metric;
  TrainingNoise noise;
};

std::vector<SimulatedStudy> simulate(const Simulation& simulation, double noise, Index count,
                                     Seed seed) {
  std::vector<SimulatedStudy> studies(count);
  parallel_for(count, [&](Index i) {
    Random random = random_stream(seed, i);
    const Dataset data = simulated_set(simulation, noise, random);
    EvaluationOptions options = simulation.options;
    options.pipelines = {"knn"};
    const Evaluation evaluation = evaluate(Workspace(data, NetworkOptions()), options);
    studies[i] = {*evaluation.results[0].find(evaluation.headline),
                  Design::of(data, evaluation, evaluation.splits).training};
  });
  return studies;
}

class SimulatedStudies : public ::testing::TestWithParam<Simulation> {};

// Two studies with one noise stand for two equally good methods. docs/evaluating.md has the
// figures.
TEST_P(SimulatedStudies, CoverTheTruthAndFindOnlyRealDifferences) {
  constexpr Index kStudies = 300;
  constexpr Index kRivals = 10;
  const Simulation& simulation = GetParam();
  const std::vector<SimulatedStudy> studies = simulate(simulation, simulation.noise, kStudies, 1);
  const std::vector<SimulatedStudy> worse =
      simulate(simulation, 1.5 * simulation.noise, kStudies / 3, 2);
  const auto mean_of = [](const std::vector<SimulatedStudy>& all) {
    double sum = 0;
    for (const SimulatedStudy& study : all) sum += study.metric.estimate.mean;
    return sum / all.size();
  };
  const auto differ = [](const SimulatedStudy& one, const SimulatedStudy& other) {
    return p_value_between(one.metric, other.metric, one.noise) < 0.05 ? 1.0 : 0.0;
  };
  const double truth = mean_of(studies);
  double covered = 0;
  double width = 0;
  double variance = 0;
  double false_alarms = 0;
  double found = 0;
  for (Index i = 0; i < kStudies; ++i) {
    const Estimate& estimate = studies[i].metric.estimate;
    covered +=
        estimate.interval->low <= truth && truth <= estimate.interval->high ? 1.0 / kStudies : 0;
    width += (estimate.interval->high - estimate.interval->low) / kStudies;
    variance += std::pow(estimate.mean - truth, 2) / kStudies;
    for (Index step = 1; step <= kRivals; ++step)
      false_alarms += differ(studies[i], studies[(i + step) % kStudies]) / (kStudies * kRivals);
    found += differ(studies[i], worse[i % worse.size()]) / kStudies;
  }
  const double excess = width / (2 * 1.96 * std::sqrt(variance));
  fmt::print(
      "{:.1f} % against {:.1f} %: covered {:.1f} %, {:.2f} times as wide as need be, false alarms "
      "{:.1f} %, found {:.0f} %\n",
      100 * truth, 100 * mean_of(worse), 100 * covered, excess, 100 * false_alarms, 100 * found);
  EXPECT_GE(covered, 0.95 - 2 * std::sqrt(0.95 * 0.05 / kStudies));
  EXPECT_LE(false_alarms, 0.05);
  EXPECT_LT(excess, 1.6);
  EXPECT_GT(found, simulation.classes >= 40 ? 0.75 : 0.1);
}

INSTANTIATE_TEST_SUITE_P(
    , SimulatedStudies,
    ::testing::Values(
        Simulation{"OnePhotoEach", 40, 10, 0.5, {.split = "per-class:1", .repeats = 10}},
        Simulation{"OnePhotoEachOnce", 40, 10, 0.5, {.split = "per-class:1"}},
        Simulation{"HalfOfThePhotos", 40, 10, 0.5, {.split = "per-class:5", .repeats = 5}},
        Simulation{"FiveFolds", 40, 10, 0.5, {.split = "kfold:5"}},
        Simulation{"TwelvePeople", 12, 10, 0.6, {.split = "kfold:5"}},
        Simulation{
            "Verifying", 40, 6, 0.5, {.task = "verify", .split = "per-class:2", .repeats = 2}},
        Simulation{"VerifyingClaims",
                   40,
                   6,
                   0.6,
                   {.task = "verify", .split = "per-class:1", .claims = "all"}},
        Simulation{"TwoClassesFromFewSamples", 2, 60, 1, {.split = "per-class:5", .repeats = 20}},
        Simulation{"TwoClassesInFiveFolds", 2, 60, 1, {.split = "kfold:5"}}),
    [](const auto& each) { return each.param.name; });

}  // namespace
}  // namespace facespan
