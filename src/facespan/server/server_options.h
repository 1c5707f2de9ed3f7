#pragma once

#include <vector>

#include "facespan/core/files.h"
#include "facespan/face/network_options.h"
#include "facespan/tasks/camera.h"

namespace facespan {

struct ServerOptions {
  std::string host = "127.0.0.1";  // Any but a loopback address needs keys and TLS.
  int port = 8347;                 // Zero takes any that is free.

  std::vector<std::string> allow_host;    // Further names that it answers to.
  std::vector<std::string> allow_origin;  // Other sites whose pages may call it.

  Path tls_cert;  // These two are PEM files.
  Path tls_key;
  bool behind_proxy = false;  // Which has TLS.

  Path keys;          // See keys.h.
  std::string token;  // For loopback. Unless there are keys, by default a random one.

  int queue = 32;  // How many uploads to one gallery may be at work or wait for it.
  Path log;        // Gets a line for each request.
  NetworkOptions networks;

  std::vector<std::string> camera;  // Each as NAME=ADDRESS.
  Path cameras;                     // A file of further ones; see docs/video.md.
  std::string mqtt;                 // The address of a broker for their events.
  CameraOptions watching;
};

}  // namespace facespan
