#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>

namespace facespan::server {

struct MqttMessage {
  enum class Kind {
    kPassing,    // It gives way if the outbox is full.
    kEssential,  // It does so only to a later one of these.
    kRetained,   // A state. Only the latest of each topic counts, and each connection gets it.
  };

  std::string topic;
  std::string payload;
  Kind kind = Kind::kPassing;
};

// What waits for a broker: first the states, and then the other messages in their order.
class Outbox {
 public:
  static constexpr std::size_t kCapacity = 10'000;  // Besides the states; some 60 MB of events.

  explicit Outbox(std::size_t capacity = kCapacity) : capacity_(capacity) {}

  void add(MqttMessage message);
  std::optional<MqttMessage> take();
  void put_back(MqttMessage message);  // The last that was taken, if it may not have arrived.
  void repeat_states();

  bool empty() const { return unsent_states_.empty() && queue_.empty(); }
  std::int64_t waiting() const { return std::ssize(queue_); }  // Without the states.
  std::int64_t dropped() const { return dropped_; }

 private:
  void make_room();

  std::size_t capacity_;
  std::deque<MqttMessage> queue_;
  std::map<std::string, std::string> states_;
  std::set<std::string> unsent_states_;
  std::int64_t dropped_ = 0;
};

}  // namespace facespan::server
