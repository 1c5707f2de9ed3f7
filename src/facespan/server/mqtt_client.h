#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "facespan/core/json.h"
#include "facespan/server/mqtt_connection.h"

namespace facespan::server {

// Publishes to a broker on a thread of its own, and connects again for as long as it lives. The
// topic PREFIX/status says whether it is there. Any thread may call it, and none waits for the
// broker.
//
// One message is under way at a time, so a break can double only that one.
class MqttClient {
 public:
  // Gives the broker a few seconds, and throws InputError if it refuses the password or has a wrong
  // certificate. One that is down is no error.
  explicit MqttClient(Broker broker);

  ~MqttClient();  // Gives what waits a few seconds too.
  MqttClient(const MqttClient&) = delete;
  MqttClient& operator=(const MqttClient&) = delete;

  const std::string& prefix() const { return broker_.prefix; }
  void publish(MqttMessage message);
  Json status() const;

 private:
  MqttMessage presence(bool is_online) const;
  void run(const std::stop_token& stop);
  void converse(const std::stop_token& stop);
  void send_next(MqttConnection& connection);
  void set_trouble(std::optional<MqttError> trouble);

  Broker broker_;

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  Outbox outbox_;
  bool is_connected_ = false;
  bool has_started_ = false;
  std::optional<MqttError> trouble_;

  std::chrono::steady_clock::time_point stopped_at_;  // Set before the thread is asked to stop.
  std::jthread thread_;                               // Last, so that it ends first.
};

}  // namespace facespan::server
