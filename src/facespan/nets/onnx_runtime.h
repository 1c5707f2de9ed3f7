#pragma once

// The engine that runs every network, in 32-bit floats. For this module's sources.

#include "facespan/nets/manifest.h"
#include "facespan/nets/session.h"

namespace facespan {

// Through the cache. Throws as edited_graph() does.
SharedSession start_onnx_runtime(const Manifest& manifest);

// From its edited_graph(), with nothing kept.
SharedSession start_onnx_runtime(const Manifest& manifest, const std::string& onnx);

}  // namespace facespan
