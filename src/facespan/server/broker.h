#pragma once

#include <optional>
#include <string>

namespace facespan::server {

// Where an MQTT broker is, and how to sign in.
struct Broker {
  // From mqtt://USER:PASSWORD@HOST:PORT/PREFIX or mqtts://..., of which only the host is needed.
  // Throws InputError, which repeats nothing of the address.
  static Broker at(const std::string& address);

  std::string shown() const;  // Without the user and the password.

  bool has_tls = false;
  std::string host;
  int port = 0;
  std::optional<std::string> user;
  std::optional<std::string> password;
  std::string prefix = "facespan";  // Of every topic.
};

// Whether it can stand in a topic that is published to. Slashes part its levels.
bool fits_in_topic(const std::string& text);

}  // namespace facespan::server
