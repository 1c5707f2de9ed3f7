#include "facespan/nets/network.h"

#include "facespan/core/error.h"
#include "facespan/core/stop.h"
#include "facespan/nets/engines.h"
#include "facespan/nets/store.h"

namespace facespan {
Network::Network(const Manifest& manifest) try
    : manifest_(manifest), session_(start_session(manifest)) {
} catch (const InputError&) {
  throw;
} catch (const std::exception& error) {
  throw InputError("cannot load the network {}: {}", network_path(manifest), error.what());
}

Network::InputShape Network::input_shape() const {
  const std::vector<std::int64_t> shape = session_->input_shape();
  if (shape.size() != 4) {
    throw InputError(
        "{} does not take one picture, as 1 x planes x height x width or 1 x height x width x "
        "planes",
        network_path(manifest_));
  }
  const auto length = [&](int axis) {
    return static_cast<int>(std::clamp<std::int64_t>(shape[axis], 0, 4096));
  };
  return session_->is_channels_last() ? InputShape{{length(2), length(1)}, length(3)}
                                      : InputShape{{length(3), length(2)}, length(1)};
}

Network Network::with_input(InputFormat input) const {
  Network network = *this;
  network.manifest_.input = std::move(input);
  return network;
}

std::vector<Vector> Network::run(const Image& image, const std::vector<std::string>& outputs) const
    try {
  return session_->run(image, manifest_.input, outputs);
} catch (const Stopped&) {
  throw;
} catch (const std::exception& error) {
  throw InputError("the network {} does not run as {} describes it: {}", manifest_.name,
                   manifest_.path, error.what());
}

Vector Network::run(const Image& image) const {
  return run(image, {session_->outputs().at(0)}).front();
}

std::vector<Vector> Network::run_all(const Image& image) const {
  return run(image, session_->outputs());
}

}  // namespace facespan
