#include "facespan/pipeline/encoding.h"

#include "facespan/data/splits.h"

namespace facespan {
namespace {

// Enough for the tails, and few enough that all pairs fit in memory.
constexpr Index kMostPeople = 200;
constexpr Index kMostRowsEach = 10;

Split hold_out_half(const Dataset& data, std::span<const Index> rows, Seed seed) {
  std::vector<int> people = classes_in(data, rows);
  if (std::ssize(people) < 2 * Index{Calibration::kLeastPeople}) {
    return make_splits(data, rows, SplitRule::parse("holdout:0.5"), 1, seed).front();
  }
  Random random = random_stream(seed);
  std::ranges::shuffle(people, random);
  people.resize(std::min(std::ssize(people) / 2, kMostPeople));
  Split split;
  for (const Index row : rows) {
    (std::ranges::count(people, data.samples[row].label) > 0 ? split.test : split.training)
        .push_back(row);
  }
  return split;
}

// Only a model of embeddings has one: the cohort's pictures are not framed as another's crops are.
Matrix cohort_of(const Model& model, const Normalizer& normalizer) {
  const std::optional<Calibration> encoders = encoder_calibration(model);
  return encoders && encoders->cohort.rows() > 0 ? normalizer.normalize(model, encoders->cohort)
                                                 : Matrix();
}

Calibration calibrate(const Workspace& workspace, const Model& model, std::span<const Index> rows,
                      Seed seed) {
  const Dataset& data = workspace.data();
  Split split = hold_out_half(data, rows, seed);
  std::vector<Index> taken(data.classes.size());
  std::erase_if(split.test,
                [&](Index row) { return ++taken[data.samples[row].label] > kMostRowsEach; });

  const Index transforms = std::ssize(model.transforms);
  const Model trial =
      fit_transforms(workspace, model.pipeline, split.training, transforms, {.seed = seed});
  const Normalizer normalizer = Normalizer::fit(workspace, trial, split.training, transforms);
  return Calibration::fit(labelled_embeddings(workspace, trial, normalizer, split.test),
                          cohort_of(trial, normalizer),
                          "rows held out of the model's training data");
}

}  // namespace

std::optional<Encoding> Encoding::fit(const Workspace& workspace, const Model& model,
                                      std::span<const Index> rows, Seed seed) {
  if (std::ssize(model.learnt_classes) < Calibration::kLeastPeople) return std::nullopt;
  try {
    Encoding encoding{Normalizer::fit(workspace, model, rows, std::ssize(model.transforms)),
                      calibrate(workspace, model, rows, seed)};
    encoding.calibration.cohort = cohort_of(model, encoding.normalizer);
    return encoding;
  } catch (const InputError&) {
    return std::nullopt;  // The model is as good as before for all else; open_analyser() explains.
  }
}

}  // namespace facespan
