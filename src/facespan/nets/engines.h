#pragma once

// Which engine runs a network. For this module's sources.

#include "facespan/nets/manifest.h"
#include "facespan/nets/session.h"

namespace facespan {

// OpenVINO runs a face encoder up to twice as fast as ONNX Runtime, and takes it if the two agree
// on a trial picture. It is no quicker for the other networks, and slower to start. Downloads the
// file if need be. Throws InputError if it is damaged, and another exception if it is no network.
SharedSession start_session(const Manifest& manifest);

}  // namespace facespan
