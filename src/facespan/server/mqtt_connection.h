#pragma once

#include <functional>
#include <memory>
#include <stdexcept>

#include "facespan/server/broker.h"
#include "facespan/server/outbox.h"

struct mosquitto;

namespace facespan::server {

class MqttError : public std::runtime_error {
 public:
  MqttError(const std::string& cause, bool lasts) : runtime_error(cause), is_lasting(lasts) {}

  bool is_lasting;  // The password or the certificate is wrong, so waiting will not help.
};

// One connection to a broker, through libmosquitto, for one thread. Each call throws MqttError if
// the connection fails, or if `gives_up` says so while it waits.
class MqttConnection {
 public:
  // The broker publishes the `will` unless the connection ends by close().
  MqttConnection(const Broker& broker, const MqttMessage& will, std::function<bool()> gives_up);
  ~MqttConnection();
  MqttConnection(const MqttConnection&) = delete;
  MqttConnection& operator=(const MqttConnection&) = delete;

  void publish(const MqttMessage& message);  // Returns when the broker has acknowledged it.
  void keep_alive();                         // Due every second or so.
  void close();

 private:
  void set_callbacks();
  void check(int code) const;
  void wait_until(const std::function<bool()>& is_done);

  std::function<bool()> gives_up_;
  std::optional<int> answer_;  // To the request to connect.
  bool is_acknowledged_ = false;
  bool distrusts_certificate_ = false;
  std::unique_ptr<mosquitto, void (*)(mosquitto*)> handle_;
};

}  // namespace facespan::server
