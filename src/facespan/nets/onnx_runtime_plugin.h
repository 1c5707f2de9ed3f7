#pragma once

// For this module's sources.

#include "facespan/core/files.h"
#include "facespan/core/plugin.h"
#include "facespan/nets/session.h"

namespace facespan {

struct OnnxRuntimeOptions {
  bool any_size = false;  // Of its input.
  Path save_to;           // For the optimised graph, if any.
  // If the graph is such a one, what keeps its bytes alive, as they are then used in place.
  std::shared_ptr<const void> optimised;
};

// The engine that runs every network, in 32-bit floats.
struct OnnxRuntimePlugin {
  static constexpr auto kName = "onnx_runtime";

  std::string (*version)();
  SharedSession (*start)(std::string_view graph, const OnnxRuntimeOptions& options);
};

}  // namespace facespan
