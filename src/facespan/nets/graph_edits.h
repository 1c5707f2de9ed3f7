#pragma once

#include <string>

// Changes to the bytes of an ONNX file, made in memory so that the file keeps its publisher's hash.

namespace facespan {

// Without the sizes that the graph declares, so that a convolutional network exported at one size
// runs at any.
std::string without_fixed_sizes(const std::string& onnx);

// With the inner value `layer` as the only output.
std::string cut_at_layer(const std::string& onnx, const std::string& layer);

}  // namespace facespan
