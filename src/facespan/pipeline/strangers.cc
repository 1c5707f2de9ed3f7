#include "facespan/pipeline/strangers.h"

#include "facespan/core/progress.h"
#include "facespan/data/splits.h"
#include "facespan/face/calibrate.h"
#include "facespan/learn/linear_algebra.h"

namespace facespan {
namespace {

constexpr int kFolds = 5;
constexpr Index kExemplarsPerClass = 20;
constexpr Index kQueriesPerFold = 1000;

// Where only one side can be measured, this share of it is given up.
constexpr double kOneSidedError = 0.05;
constexpr double kUsualEncoderRate = 0.01;  // As for `identify`.

// A face encoder's vectors are compared as they are, and its calibration knows far more strangers
// than a few held-out people can show.
bool embeds_faces(const Model& model) { return model.describer->plan().descriptor.embeds_face; }

// A stranger has a chance with each exemplar, so each gets a share of the rate.
float encoder_threshold(const Model& model, Index exemplars, double false_match_rate) {
  const Networks& networks = model.describer->networks();
  return calibration_of(FaceReader(networks.detector, networks.encoder))
      .pair_threshold(false_match_rate / static_cast<double>(exemplars));
}

// Spread evenly over each class's rows.
Rows exemplar_rows(const Dataset& data, std::span<const Index> rows) {
  const std::vector<Index> counts = data.class_counts(rows);
  std::vector<Index> seen(counts.size());
  Rows chosen;
  for (const Index row : rows) {
    const int label = data.samples[row].label;
    if (seen[label]++ * kExemplarsPerClass % counts[label] < kExemplarsPerClass)
      chosen.push_back(row);
  }
  return chosen;
}

Vector best_similarities(const Matrix& signatures, const Matrix& exemplars) {
  require_width(signatures, exemplars.cols());
  return row_products(signatures, exemplars).rowwise().maxCoeff();
}

// Folds in which `test` also has all the rows of some classes, if there are enough to spare.
std::vector<Split> folds_with_strangers(const Dataset& data, std::span<const Index> rows,
                                        Seed seed) {
  const auto count = static_cast<int>(std::min<Index>(kFolds, std::ssize(bundles_of(data, rows))));
  if (count < 2) return {};
  std::vector<Split> folds = make_splits(data, rows, {.count = count}, 1, seed);
  Random random = random_stream(seed);
  std::vector<int> classes = classes_in(data, rows);
  std::ranges::shuffle(classes, random);
  std::vector<int> fold_of_class(data.classes.size(), -1);
  for (int i = 0; classes.size() >= kFolds && i < std::ssize(classes); ++i) {
    fold_of_class[classes[i]] = i % count;
  }
  for (int i = 0; i < count; ++i) {
    const auto leaves = [&](Index row) { return fold_of_class[data.samples[row].label] == i; };
    std::ranges::copy_if(folds[i].training, std::back_inserter(folds[i].test), leaves);
    std::erase_if(folds[i].training, leaves);
    std::ranges::shuffle(folds[i].test, random);
    folds[i].test.resize(std::min(std::ssize(folds[i].test), kQueriesPerFold));
  }
  std::erase_if(folds,
                [&](const Split& fold) { return bundles_of(data, fold.training).size() < 2; });
  return folds;
}

void measure_fold(const Workspace& workspace, const Model& model, const Split& fold,
                  HeldOutSimilarities& result) {
  const Dataset& data = workspace.data();
  const Matrix kept = workspace.inputs(model.pipeline, exemplar_rows(data, fold.training));
  const Signer signer = Signer::fit(workspace, model, fold.training, std::ssize(model.transforms));
  const Matrix queries = signer.sign(model, workspace.inputs(model.pipeline, fold.test));
  const Vector best = best_similarities(queries, signer.sign(model, kept));

  const std::vector<int> labels = data.labels(fold.test);
  for (Index i = 0; i < best.size(); ++i) {
    const bool known = std::ranges::binary_search(model.learnt_classes, labels[i]);
    (known ? result.known : result.strangers).push_back(best(i));
  }
}

HeldOutSimilarities hold_out_similarities(const Workspace& workspace, const Model& model,
                                          std::span<const Index> rows, Index transforms,
                                          Seed seed) {
  const std::vector<Split> folds = folds_with_strangers(workspace.data(), rows, seed);
  HeldOutSimilarities result;
  Progress progress("Setting thresholds", std::ssize(folds));
  for (const Split& fold : folds) {
    if (model.learnt_classes.size() > 1 && classes_in(workspace.data(), fold.training).size() < 2)
      continue;
    measure_fold(
        workspace,
        fit_transforms(workspace, model.pipeline, fold.training, transforms, {.seed = seed}), fold,
        result);
    progress.advance();
    if (std::ssize(result.known) + std::ssize(result.strangers) >= 2 * kQueriesPerFold) break;
  }
  for (auto* list : {&result.known, &result.strangers}) std::ranges::sort(*list);
  return result;
}

// An angle among a few axes says little: along LDA's one axis for two people, everyone is just like
// one of them. This goes back to the last vectors that have enough.
Index telling_transforms(const Model& model, MatrixView input) {
  constexpr Index kLeastAxes = 10;
  Index count = std::ssize(model.transforms);
  while (count > 0 && model.vectors(input, count).cols() < kLeastAxes) --count;
  return count;
}

std::optional<double> share_below(const std::vector<float>& sorted, float threshold) {
  if (sorted.empty()) return std::nullopt;
  const auto count = std::ranges::lower_bound(sorted, threshold) - sorted.begin();
  return static_cast<double>(count) / static_cast<double>(sorted.size());
}

float equal_error_threshold(const HeldOutSimilarities& held_out) {
  const auto find = [&](auto is_low) {
    float low = -1;
    float high = 1;
    for (int i = 0; i < 24; ++i) {
      const float middle = (low + high) / 2;
      const double flagged = *share_below(held_out.known, middle);
      (is_low(flagged, 1 - *share_below(held_out.strangers, middle)) ? low : high) = middle;
    }
    return low;
  };
  // Where a gap parts the two sides, these find its ends.
  return (find(std::less()) + find(std::less_equal())) / 2;
}

float choose_threshold(const HeldOutSimilarities& held_out,
                       std::optional<double> false_match_rate) {
  const auto at_share = [](const std::vector<float>& sorted, double share) {
    return sorted[std::min(static_cast<std::size_t>(share * sorted.size()), sorted.size() - 1)];
  };
  if (held_out.strangers.empty()) return at_share(held_out.known, kOneSidedError);
  if (!false_match_rate && !held_out.known.empty()) return equal_error_threshold(held_out);
  return std::nextafter(at_share(held_out.strangers, 1 - false_match_rate.value_or(kOneSidedError)),
                        2.0F);
}

}  // namespace

Signer Signer::fit(const Workspace& workspace, const Model& model, std::span<const Index> rows,
                   Index transforms) {
  if (embeds_faces(model) && transforms == 0) return {0, Vector::Zero(model.form.width)};
  const Matrix inputs = workspace.inputs(model.pipeline, exemplar_rows(workspace.data(), rows));
  return {transforms, column_means(model.vectors(inputs, transforms))};
}

Matrix Signer::sign(const Model& model, MatrixView inputs) const {
  Matrix vectors = model.vectors(inputs, transforms);
  require_width(vectors, center.size());
  vectors.rowwise() -= center;
  return unit_rows(std::move(vectors));
}

Tensors Signer::save() const {
  Tensors tensors;
  tensors.put_number("transforms", static_cast<double>(transforms));
  tensors.put("center", center);
  return tensors;
}

Signer Signer::load(const Tensors& tensors) {
  return {tensors.integer("transforms", 0, 10'000), tensors.vector("center")};
}

void StrangerOptions::validate() const {
  const bool is_share = !false_match_rate || (*false_match_rate > 0 && *false_match_rate < 1);
  if (!is_share) {
    throw InputError("the false match rate is a share above 0 and below 1, not {}",
                     *false_match_rate);
  }
}

std::optional<StrangerCheck> StrangerCheck::fit(const Workspace& workspace, const Model& model,
                                                std::span<const Index> rows,
                                                const StrangerOptions& options) {
  options.validate();
  const Rows usable = workspace.usable(model.pipeline, rows);
  const Matrix inputs = workspace.inputs(model.pipeline, exemplar_rows(workspace.data(), usable));
  const bool embeds = embeds_faces(model);
  const Index transforms = embeds ? 0 : telling_transforms(model, inputs.topRows(1));
  HeldOutSimilarities held_out =
      hold_out_similarities(workspace, model, usable, transforms, options.seed);
  if (!embeds && options.false_match_rate && held_out.strangers.empty()) {
    throw InputError(
        "a false match rate is measured on people who are held out, which takes {} or more; add "
        "people or leave the rate unset",
        kFolds);
  }
  if (!embeds && held_out.known.empty() && held_out.strangers.empty()) return std::nullopt;

  StrangerCheck check{.signer = Signer::fit(workspace, model, usable, transforms)};
  if (embeds) {
    const double rate = options.false_match_rate.value_or(kUsualEncoderRate);
    check.threshold = encoder_threshold(model, inputs.rows(), rate);
    // The set's own strangers tighten it, if they are enough to measure such a rate.
    if (rate * static_cast<double>(held_out.strangers.size()) >= 1) {
      check.threshold = std::max(check.threshold, choose_threshold(held_out, rate));
    }
  } else {
    check.threshold = choose_threshold(held_out, options.false_match_rate);
  }
  check.exemplars = check.signer.sign(model, inputs);
  check.held_out = std::move(held_out);
  return check;
}

std::optional<double> StrangerCheck::known_flagged() const {
  return share_below(held_out.known, threshold);
}

std::optional<double> StrangerCheck::strangers_passed() const {
  const std::optional<double> flagged = share_below(held_out.strangers, threshold);
  return flagged ? std::optional(1 - *flagged) : std::nullopt;
}

Vector StrangerCheck::familiarity(const Model& model, MatrixView inputs) const {
  return best_similarities(signer.sign(model, inputs), exemplars);
}

Tensors StrangerCheck::save() const {
  Tensors tensors = signer.save();
  tensors.put("exemplars", exemplars);
  tensors.put_number("threshold", threshold);
  return tensors;
}

StrangerCheck StrangerCheck::load(const Tensors& tensors) {
  return {Signer::load(tensors), tensors.get("exemplars"), tensors.number("threshold")};
}

}  // namespace facespan
