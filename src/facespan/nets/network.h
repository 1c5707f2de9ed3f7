#pragma once

#include <memory>
#include <string>
#include <vector>

#include "facespan/core/matrix.h"
#include "facespan/media/image.h"
#include "facespan/nets/manifest.h"

namespace facespan {

class Session;

// A pretrained network, whichever engine runs it. A run keeps to the calling thread, and threads
// may share one network.
class Network {
 public:
  // Downloads the file if need be. Throws InputError if it is damaged or no network.
  explicit Network(const Manifest& manifest);

  const Manifest& manifest() const { return manifest_; }

  // What its file says of its input. A side that the file leaves open is zero.
  struct InputShape {
    cv::Size size;
    int planes = 0;
  };
  InputShape input_shape() const;  // Throws InputError if it takes no single picture.

  // The same network, fed in another way. It is not loaded again.
  Network with_input(InputFormat input) const;

  // The values of the named outputs, each flattened, for an image of the size that it takes.
  std::vector<Vector> run(const Image& image, const std::vector<std::string>& outputs) const;

  // The same for its first output.
  Vector run(const Image& image) const;

  // The same for all its outputs, in the order of its file.
  std::vector<Vector> run_all(const Image& image) const;

 private:
  Manifest manifest_;
  std::shared_ptr<const Session> session_;
};

}  // namespace facespan
