#pragma once

// For this module's sources.

#include <ostream>
#include <string_view>

#include "facespan/core/plugin.h"
#include "facespan/nets/network_input.h"
#include "facespan/nets/session.h"

namespace facespan {

struct OpenVinoOptions {
  int threads = 1;     // So many can run the network at once.
  bool exact = false;  // Keeps to 32-bit floats.
};

// The engine that runs face encoders, in bfloat16 where the processor has it.
struct OpenVinoPlugin {
  static constexpr auto kName = "openvino";

  // For inputs of just that shape. Writes to `compiled` what load() takes. Throws if the network
  // has a layer that OpenVINO lacks.
  SharedSession (*compile)(const std::string& onnx, const TensorShape& shape,
                           const OpenVinoOptions& options, std::ostream& compiled);

  // The bytes must outlive the session. Throws if another version of OpenVINO compiled them.
  SharedSession (*load)(std::string_view compiled, const OpenVinoOptions& options);
};

}  // namespace facespan
