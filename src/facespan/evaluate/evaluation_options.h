#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "facespan/evaluate/tuning.h"
#include "facespan/face/match/calibration.h"
#include "facespan/face/match/verdicts.h"

namespace facespan {

enum class Task { kClassify, kVerify, kComplete };

// What stands for a split rule if nothing is fitted, and every sample is compared with every other.
inline const std::string kAllSamples = "all";

// A gallery whose stated rates are to be checked.
struct CheckedGallery {
  Calibration calibration;
  std::vector<std::string> names;
  std::function<std::optional<std::string>(const Face&, const Vector& embedding)> name_of;
};

// As a user writes them, on the command line or in a recipe.
struct EvaluationOptions {
  std::vector<std::string> pipelines;  // Each may start with "Title:". None is "auto".
  std::string task = "classify";       // Or "verify" or "complete".

  std::string split;  // Empty: the set's own split if it has one, else five folds.
  int repeats = 1;

  // Ways to split the training rows again for tuning, as parse_tuning() reads them. A pipeline with
  // open options is run once for each. None leaves the choice to tune().
  std::vector<std::string> tunings;

  // Tests every listed value as a pipeline of its own, in place of tuning.
  bool sweep = false;

  // Compares each net's gradient with a numerical one, on the first split's training rows.
  bool gradient_check = false;

  // What classifiers are tuned and ranked by: this or "balanced_accuracy".
  std::string metric = "accuracy";

  // The share of the classes that each split keeps out of training, to be told apart as strangers.
  double strangers = 0;

  // Verification matches the test samples with one another. This matches each instead with the
  // training samples of its own class and of "all" others, or of the "next".
  std::string claims;

  std::optional<double> false_accept_rate;  // See pair_rate().
  std::optional<double> threshold;          // To verify at, in place of those that would be chosen.
  std::shared_ptr<const CheckedGallery> checked_gallery;
  std::string hide = "right";  // The half that completion fills in.

  // How many times to shuffle the labels and do it all again, to learn what chance alone reaches.
  int permutations = 0;

  // Keeps what a report draws: each pipeline's model from the first split, and its learning curve
  // if that is little work or `learning_curve` asks for it.
  bool illustrated = false;
  bool learning_curve = false;

  Seed seed = 0;

  void validate() const;  // Throws InputError naming the option and its value.
  Task parsed_task() const;
  bool tests_all() const { return split == kAllSamples; }

  // The rate of false accepts at which figures are reported, and that of strangers who may get a
  // name. Where facespan's own rules are checked, the defaults are theirs.
  double pair_rate() const {
    return false_accept_rate.value_or(tests_all() ? kUsualPairRate : 0.01);
  }
  double naming_rate() const { return false_accept_rate.value_or(kUsualNamingRate); }
};

// The two parts of "Eigenfaces: pca | knn". The title may be absent.
struct TitledText {
  std::string title;
  std::string pipeline;
};
TitledText split_title(const std::string& text);

// A split rule, and perhaps how many times to draw it: "loo", "kfold:5", "per-class:2x4". Empty
// gives the defaults.
TuningOptions parse_tuning(std::string_view text);

}  // namespace facespan
