#pragma once

// Telling the people whom a model learnt from everyone else, whatever its estimator.

#include <optional>
#include <vector>

#include "facespan/pipeline/fitting.h"

namespace facespan {

// Turns a model's vectors into ones whose dot product is a similarity: the cosine about their mean.
struct Signer {
  Index transforms = 0;  // How many of the model's transforms make the vectors.
  Vector center;

  static Signer fit(const Workspace& workspace, const Model& model, std::span<const Index> rows,
                    Index transforms);

  Matrix sign(const Model& model, MatrixView inputs) const;  // Rows of length 1.

  Tensors save() const;
  static Signer load(const Tensors& tensors);
};

// Similarities of training rows that were held out, each list in rising order. For these the
// transforms are fitted again five times, each time without a fifth of the people and a fifth of
// the others' rows.
struct HeldOutSimilarities {
  // To the most similar row that was kept.
  std::vector<float> known;
  std::vector<float> strangers;
};

struct StrangerOptions {
  // The share of strangers that may pass as known. Unset, the threshold is that at which as many
  // strangers pass as known people are flagged.
  std::optional<double> false_match_rate;
  Seed seed = 0;

  void validate() const;
};

// A sample's familiarity is its similarity to the most similar of some training rows.
struct StrangerCheck {
  Signer signer;
  Matrix exemplars;
  float threshold = 0;  // Below it lies a stranger.

  HeldOutSimilarities held_out;  // What it was set by. It is not saved.

  // `rows` are those that the model was fitted on. Empty if they are too few to hold any out.
  static std::optional<StrangerCheck> fit(const Workspace& workspace, const Model& model,
                                          std::span<const Index> rows,
                                          const StrangerOptions& options = {});

  // The shares of held-out rows that it gets wrong, if there were such rows.
  std::optional<double> known_flagged() const;
  std::optional<double> strangers_passed() const;

  Vector familiarity(const Model& model, MatrixView inputs) const;  // One per row, -1 to 1.

  Tensors save() const;
  static StrangerCheck load(const Tensors& tensors);
};

}  // namespace facespan
