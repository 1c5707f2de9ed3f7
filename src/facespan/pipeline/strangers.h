#pragma once

// Telling the people whom a model learnt from everyone else, whatever its estimator.

#include <optional>
#include <vector>

#include "facespan/face/match/matcher.h"
#include "facespan/pipeline/fitting.h"

namespace facespan {

// Turns a model's vectors into ones whose dot product is a similarity: the cosine about their mean.
struct Normalizer {
  Index transforms = 0;  // How many of the model's transforms make the vectors.
  Vector center;

  static Normalizer fit(const Workspace& workspace, const Model& model, std::span<const Index> rows,
                        Index transforms);

  Matrix normalize(const Model& model, MatrixView inputs) const;  // Rows of length 1.

  Tensors save() const;
  static Normalizer load(const Tensors& tensors);
};

// The normalised rows, with their classes numbered from 0.
LabelledEmbeddings labelled_embeddings(const Workspace& workspace, const Model& model,
                                       const Normalizer& normalizer, std::span<const Index> rows);

// Familiarities of training rows that were held out, each list in rising order. For these the
// transforms are fitted again five times, each time without a fifth of the people and a fifth of
// the others' rows.
struct HeldOutSimilarities {
  std::vector<float> known;
  std::vector<float> strangers;
};

struct StrangerOptions {
  // The share of strangers that may pass as known. Unset, it is that of `identify` with a face
  // encoder. Without one it is 5 %, as such vectors would leave too many known people unknown.
  std::optional<double> false_match_rate;
  Seed seed = 0;

  void validate() const;
};

// How a model's samples are judged: by a gallery's rule, with its classes for the people.
struct Familiarity {
  // A face encoder's embeddings have a template for each class. Other vectors change more with pose
  // and light than with the person, so a class has some of its rows, and the nearest one counts.
  LabelledEmbeddings exemplars;
  std::optional<Calibration> calibration;  // None in a model of format 1, which compares plainly.
  double rate = kUsualNamingRate;          // For the rule.

  // For each row, its similarity to the nearest exemplar. That is lowered by as much as strangers
  // crowd the two, so that one threshold serves all samples.
  Vector of(MatrixView embeddings) const;
};

struct StrangerCheck {
  Normalizer normalizer;
  Familiarity measure;
  float threshold = 0;  // Below it lies a stranger.

  // What it was set by. These are not saved.
  HeldOutSimilarities held_out;
  std::optional<double> false_match_rate;  // None if there were no strangers to go by.

  // `rows` are those that the model was fitted on. Empty if they are too few to hold any out.
  static std::optional<StrangerCheck> fit(const Workspace& workspace, const Model& model,
                                          std::span<const Index> rows,
                                          const StrangerOptions& options = {});

  // The share of the held-out known rows that it flags, if there were such.
  std::optional<double> known_flagged() const;

  Vector familiarity(const Model& model, MatrixView inputs) const;  // One per row, -1 to 1.

  Tensors save() const;
  static StrangerCheck load(const Tensors& tensors);
};

// A calibration's part of a model file.
Tensors tensors_of(const Calibration& calibration);
Calibration calibration_from(const Tensors& tensors);

// That of the model's face encoder if its inputs are that one's embeddings.
std::optional<Calibration> encoder_calibration(const Model& model);

}  // namespace facespan
