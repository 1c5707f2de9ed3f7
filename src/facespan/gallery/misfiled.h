#pragma once

#include <optional>
#include <vector>

#include "facespan/face/calibration.h"

namespace facespan {

struct Misfit {
  Index face = 0;
  std::optional<int> looks_like;  // Nobody, if the face is only unlike its own person's others.
};

// Those of the rows `faces` that look filed under the wrong person.
std::vector<Misfit> find_misfits(const LabelledEmbeddings& known, std::span<const Index> faces,
                                 const Calibration& calibration);

}  // namespace facespan
