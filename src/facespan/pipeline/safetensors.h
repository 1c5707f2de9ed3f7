#pragma once

// The safetensors format, for matrices of 32-bit floats: the length of a JSON header in eight
// bytes, that header, and the values. It holds data only, and nothing that could run.

#include <map>
#include <string>
#include <string_view>

#include "facespan/learn/tensors.h"

namespace facespan {

using Metadata = std::map<std::string, std::string>;

struct Safetensors {
  Metadata metadata;
  Tensors tensors;
};

std::string encode_safetensors(const Safetensors& contents);

// These throw InputError with the cause. The first reads no tensor.
Metadata decode_metadata(std::string_view bytes);
Tensors decode_tensors(std::string_view bytes);

}  // namespace facespan
