#pragma once

// For this module's sources.

#include "facespan/core/matrix.h"
#include "facespan/media/image.h"
#include "facespan/nets/manifest.h"

namespace facespan {

using TensorShape = std::array<std::int64_t, 4>;

struct InputTensor {
  TensorShape shape{};
  Matrix values;
};

// The picture as a network takes it: 1 x planes x height x width, unless that is `channels_last`.
InputTensor input_tensor(const Image& image, const InputFormat& format, bool channels_last);

}  // namespace facespan
