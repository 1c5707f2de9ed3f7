#pragma once

#include <optional>

#include "facespan/core/files.h"
#include "facespan/pipeline/strangers.h"

namespace facespan {

// What lets a model's vectors stand for faces in a gallery.
struct Encoding {
  Signer signer;
  Vector mismatched;  // Similarities of held-out rows of different people, in rising order.
};

// All that `train` makes and a model file holds.
struct TrainedModel {
  Model model;
  std::optional<StrangerCheck> strangers;
  std::optional<Encoding> encoding;
};

// The newest format that this version reads, and the one that it writes.
constexpr int kModelFormatVersion = 1;

// Writes the file whole or not at all. docs/training.md describes it.
void save_model(const TrainedModel& trained, const Path& path);

// Throws InputError with the cause if the file is no model, or is damaged, truncated or newer, or
// was trained with another face encoder than the one that is now installed under its name.
TrainedModel load_model(const Path& path);

}  // namespace facespan
