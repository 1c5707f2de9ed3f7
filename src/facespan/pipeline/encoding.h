#pragma once

#include <optional>

#include "facespan/face/match/calibration.h"
#include "facespan/pipeline/strangers.h"

namespace facespan {

// What lets the vectors before a model's estimator stand for faces in a gallery.
struct Encoding {
  Normalizer normalizer;
  Calibration calibration;

  // `rows` are those that the model was fitted on. To calibrate, its transforms are fitted again
  // without half of the people; or, if there are too few for that, without half of each one's rows.
  // Empty if there are too few even so, or the vectors do not tell them apart.
  static std::optional<Encoding> fit(const Workspace& workspace, const Model& model,
                                     std::span<const Index> rows, Seed seed);
};

}  // namespace facespan
