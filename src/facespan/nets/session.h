#pragma once

// For this module's sources.

#include <onnxruntime_cxx_api.h>

#include <memory>

#include "facespan/nets/manifest.h"

namespace facespan {

// A network that ONNX Runtime has made ready to run on the calling thread.
struct ReadySession {
  std::shared_ptr<const void> weights;  // If they lie outside the session.
  Ort::Session session;
};

// Optimising a graph takes longer than naming the faces of a photo, so the result is kept in the
// cache for as long as the network's file, ONNX Runtime and the processor stay the same. Downloads
// the file if need be. Throws InputError if it is damaged, and another exception if it is no
// network.
ReadySession start_session(const Manifest& manifest);

}  // namespace facespan
