#include "facespan/server/outbox.h"

#include <algorithm>
#include <ranges>

namespace facespan::server {

void Outbox::add(MqttMessage message) {
  if (message.kind == MqttMessage::Kind::kRetained) {
    unsent_states_.insert(message.topic);
    states_[message.topic] = std::move(message.payload);
    return;
  }
  queue_.push_back(std::move(message));
  make_room();
}

std::optional<MqttMessage> Outbox::take() {
  if (!unsent_states_.empty()) {
    const std::string topic = unsent_states_.extract(unsent_states_.begin()).value();
    return MqttMessage{topic, states_[topic], MqttMessage::Kind::kRetained};
  }
  if (queue_.empty()) return std::nullopt;
  MqttMessage first = std::move(queue_.front());
  queue_.pop_front();
  return first;
}

void Outbox::put_back(MqttMessage message) {
  if (message.kind == MqttMessage::Kind::kRetained) {
    unsent_states_.insert(message.topic);  // There may be a later one by now.
    return;
  }
  queue_.push_front(std::move(message));
  make_room();
}

void Outbox::repeat_states() {
  for (const std::string& topic : states_ | std::views::keys) unsent_states_.insert(topic);
}

void Outbox::make_room() {
  if (queue_.size() <= capacity_) return;
  const auto passing = std::ranges::find(queue_, MqttMessage::Kind::kPassing, &MqttMessage::kind);
  queue_.erase(passing == queue_.end() ? queue_.begin() : passing);
  ++dropped_;
}

}  // namespace facespan::server
