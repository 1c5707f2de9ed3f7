#pragma once

// For this module's sources.

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "facespan/core/matrix.h"
#include "facespan/media/image.h"
#include "facespan/nets/manifest.h"

namespace facespan {

// A network that an engine has made ready to run on the calling thread. Threads may share one.
class Session {
 public:
  virtual ~Session() = default;

  // With -1 for a length that the file leaves open. Empty if it has several inputs.
  virtual std::vector<std::int64_t> input_shape() const = 0;
  virtual std::vector<std::string> outputs() const = 0;

  // The values of the named outputs, each flattened. Throws if the image does not fit.
  virtual std::vector<Vector> run(const Image& image, const InputFormat& format,
                                  const std::vector<std::string>& outputs) const = 0;

  // As networks from TensorFlow are: 1 x height x width x planes.
  bool is_channels_last() const {
    const std::vector<std::int64_t> shape = input_shape();
    return shape.size() == 4 && (shape[1] > 3 || shape[1] < 0) && (shape[3] == 1 || shape[3] == 3);
  }
};

using SharedSession = std::shared_ptr<const Session>;

}  // namespace facespan
