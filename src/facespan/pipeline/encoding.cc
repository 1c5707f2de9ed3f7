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
  const Signer signer = Signer::fit(workspace, trial, split.training, transforms);
  LabelledEmbeddings held_out{signer.sign(trial, workspace.inputs(model.pipeline, split.test))};
  const std::vector<int> people = classes_in(data, split.test);
  for (const int label : data.labels(split.test)) {
    held_out.people.push_back(
        static_cast<int>(std::ranges::lower_bound(people, label) - people.begin()));
  }
  return Calibration::fit(held_out, "rows held out of the model's training data");
}

}  // namespace

std::optional<Encoding> Encoding::fit(const Workspace& workspace, const Model& model,
                                      std::span<const Index> rows, Seed seed) {
  if (std::ssize(model.learnt_classes) < Calibration::kLeastPeople) return std::nullopt;
  try {
    return Encoding{Signer::fit(workspace, model, rows, std::ssize(model.transforms)),
                    calibrate(workspace, model, rows, seed)};
  } catch (const InputError&) {
    return std::nullopt;  // The model is as good as before for all else; open_reader() explains.
  }
}

}  // namespace facespan
