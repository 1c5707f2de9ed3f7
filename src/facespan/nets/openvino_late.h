#pragma once

// The engine that runs face encoders, in bfloat16 where the processor has it. For this module's
// sources. It is a late library: see cmake/late_libraries.cmake.

#include <ostream>
#include <string_view>

#include "facespan/nets/session.h"

namespace facespan {

struct OpenVinoOptions {
  int threads = 1;     // So many can run the network at once.
  bool exact = false;  // Keeps to 32-bit floats.
};

// For inputs of just that shape. Writes to `compiled` what import_into_openvino() takes. Throws if
// the network has a layer that OpenVINO lacks.
SharedSession compile_with_openvino(const std::string& onnx, const TensorShape& shape,
                                    const OpenVinoOptions& options, std::ostream& compiled);

// The bytes must outlive the session. Throws if another version of OpenVINO compiled them.
SharedSession import_into_openvino(std::string_view compiled, const OpenVinoOptions& options);

}  // namespace facespan
