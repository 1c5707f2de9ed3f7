#pragma once

#include <string>

#include "facespan/core/plugin.h"
#include "facespan/nets/onnx_graph.h"

namespace facespan {

// Reads and changes the bytes of an ONNX file, in memory so that the file keeps its publisher's
// hash. Protobuf brings sixty libraries.
struct ProtobufPlugin {
  static constexpr auto kName = "protobuf";

  // Without the sizes that the graph declares, so that a convolutional network exported at one size
  // runs at any.
  std::string (*without_fixed_sizes)(const std::string& onnx);

  // With no weights listed among the inputs. An engine takes those that are for values that a
  // caller may replace, and does not fuse the layers that use them.
  std::string (*without_weights_as_inputs)(std::string onnx);

  // With the inner value `layer` as the only output.
  std::string (*cut_at_layer)(const std::string& onnx, const std::string& layer);

  OnnxGraph (*read_graph)(const std::string& onnx);
};

}  // namespace facespan
