#pragma once

#include "facespan/server/broker.h"
#include "facespan/server/server_options.h"
#include "facespan/tasks/input.h"

namespace facespan::server {

// The cameras of a server and their broker, from its options and the file that those name.
struct CameraSetup {
  struct Entry {
    std::string name;
    Input source;
    Path gallery;  // Empty for the server's own.
  };

  static CameraSetup of(const ServerOptions& options);  // Throws InputError.

  std::vector<Entry> cameras;
  std::optional<Broker> broker;
  std::string discovery = "homeassistant";  // The prefix of Home Assistant's; empty for none.
};

}  // namespace facespan::server
