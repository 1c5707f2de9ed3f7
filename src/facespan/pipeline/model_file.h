#pragma once

#include <optional>

#include "facespan/core/files.h"
#include "facespan/pipeline/encoding.h"
#include "facespan/pipeline/safetensors.h"

namespace facespan {

// All that `train` makes and a model file holds.
struct TrainedModel {
  Model model;
  std::optional<StrangerCheck> strangers;
  std::optional<Encoding> encoding;
  bool has_positive = false;  // Its second class was trained against all others.
};

// The newest format that this version reads, and the one that it writes.
constexpr int kModelFormatVersion = 2;

// Throws InputError if no model could be written there, or one would replace a file that is no
// model. It is for before the training, and leaves nothing behind.
void check_model_path(const Path& path);

// Writes the file whole or not at all. docs/file-formats.md describes it.
void save_model(const TrainedModel& trained, const Path& path);

// Throws InputError with the cause if the file is no model, or is damaged, truncated or newer, or
// was trained with another face encoder than the one that is now installed under its name.
TrainedModel load_model(const Path& path);

// The same, to and from the bytes of the file.
std::string encode_model(const TrainedModel& trained);
TrainedModel decode_model(std::string_view bytes);

// The part of that which follows the checks of the format and the checksum.
TrainedModel model_from(const Safetensors& contents);

}  // namespace facespan
