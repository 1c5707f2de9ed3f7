#pragma once

#include <vector>

#include "facespan/server/outbox.h"

namespace facespan::server {

// What makes Home Assistant show a camera as a device, with an event, the last visitor and their
// picture. `discovery` is the prefix under which it listens, and `prefix` that of our own topics.
std::vector<MqttMessage> discovery_of(const std::string& camera, const std::string& prefix,
                                      const std::string& discovery);

}  // namespace facespan::server
