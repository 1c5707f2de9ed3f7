#pragma once

// Which engine runs a network. For this module's sources.

#include "facespan/nets/manifest.h"
#include "facespan/nets/session.h"

namespace facespan {

// ONNX Runtime runs any network. OpenVINO runs a face encoder up to twice as fast, and RowNet a
// face detector. Each takes its network if it agrees with ONNX Runtime on a trial picture.
// Downloads the file if need be. Throws InputError if it is damaged, and another exception if it is
// no network.
SharedSession start_session(const Manifest& manifest);

}  // namespace facespan
