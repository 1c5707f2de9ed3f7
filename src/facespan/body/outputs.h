#pragma once

// For this module's sources: reading what MediaPipe's networks give.

#include "facespan/core/error.h"
#include "facespan/nets/network.h"

namespace facespan {

inline float sigmoid(float value) { return 1 / (1 + std::exp(-value)); }

// The output of that many values, after `skipped` others of its size. Converters rename outputs, so
// they are told apart by their sizes.
inline const Vector& output_of_size(const Network& network, const std::vector<Vector>& outputs,
                                    Index size, int skipped = 0) {
  for (const Vector& output : outputs) {
    if (output.size() == size && output.allFinite() && skipped-- == 0) return output;
  }
  throw InputError(
      "the network {} lacks an output of {} numbers, which MediaPipe's for the job '{}' has",
      network.manifest().name, size, job_name(network.manifest().job));
}

}  // namespace facespan
