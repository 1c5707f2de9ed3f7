#pragma once

#include <string>
#include <vector>

#include "facespan/nets/manifest.h"

namespace facespan {

// Where the network's file is or will be: beside its manifest, or else in the user's cache.
Path network_path(const Manifest& manifest);

// The network's ONNX file, checked against the manifest's hash. One that is missing or damaged in
// the cache is downloaded from the hub (HF_ENDPOINT and HF_TOKEN, if set); if that fails, throws
// DownloadError with the cause and the ways on.
std::string load_network(const Manifest& manifest);

// Copies into the cache each known network that lies below `folder`, under whatever name, and
// returns their manifests. Throws InputError if there is none.
std::vector<Manifest> import_networks(const Path& folder);

}  // namespace facespan
