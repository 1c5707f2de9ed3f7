#include "facespan/server/mqtt_client.h"

#include "facespan/core/error.h"
#include "facespan/core/pause.h"
#include "facespan/core/progress.h"
#include "facespan/core/text.h"

namespace facespan::server {
namespace {

constexpr std::chrono::seconds kPatience(5);  // At the start and at the end.
constexpr std::chrono::seconds kRetryPause(1);

// A broker that was restarted may have lost its subscriptions, and would hand the backlog to
// nobody.
constexpr std::chrono::seconds kTimeToSubscribe(2);

}  // namespace

MqttClient::MqttClient(Broker broker) : broker_(std::move(broker)) {
  outbox_.add(presence(true));
  thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, kPatience, [&] { return is_connected_ || trouble_; });
  if (trouble_ && trouble_->is_lasting)
    throw InputError("the broker {}: {}", broker_.shown(), trouble_->what());
  has_started_ = true;
  if (trouble_) note("the broker {}: {}; trying again", broker_.shown(), trouble_->what());
}

MqttClient::~MqttClient() {
  stopped_at_ = std::chrono::steady_clock::now();
  thread_.request_stop();
  thread_.join();
  if (const std::int64_t lost = outbox_.waiting() + outbox_.dropped(); lost > 0)
    note("{} did not reach the broker {}", counted(lost, "message"), broker_.shown());
}

MqttMessage MqttClient::presence(bool is_online) const {
  return {prefix() + "/status", is_online ? "online" : "offline", MqttMessage::Kind::kRetained};
}

void MqttClient::publish(MqttMessage message) {
  const std::scoped_lock lock(mutex_);
  const bool had_room = outbox_.dropped() == 0;
  outbox_.add(std::move(message));
  if (had_room && outbox_.dropped() > 0)
    note("the queue for the broker {} is full, so messages are dropped", broker_.shown());
  changed_.notify_all();
}

Json MqttClient::status() const {
  const std::scoped_lock lock(mutex_);
  return {{"online", is_connected_},
          {"error", trouble_ ? Json(trouble_->what()) : Json()},
          {"waiting", outbox_.waiting()},
          {"dropped", outbox_.dropped()}};
}

void MqttClient::run(const std::stop_token& stop) {
  for (bool is_last_try = false; !is_last_try; pause_for(kRetryPause, stop)) {
    is_last_try = stop.stop_requested();
    try {
      converse(stop);
      return;
    } catch (const MqttError& error) {
      set_trouble(error);
    }
  }
}

void MqttClient::converse(const std::stop_token& stop) {
  MqttConnection connection(broker_, presence(false), [&] {
    return stop.stop_requested() && std::chrono::steady_clock::now() > stopped_at_ + kPatience;
  });
  set_trouble(std::nullopt);
  std::unique_lock lock(mutex_);
  outbox_.repeat_states();
  if (outbox_.waiting() > 0) changed_.wait_for(lock, stop, kTimeToSubscribe, [] { return false; });
  while (!stop.stop_requested() || !outbox_.empty()) {
    changed_.wait_for(lock, stop, std::chrono::milliseconds(250), [&] { return !outbox_.empty(); });
    lock.unlock();
    connection.keep_alive();
    send_next(connection);
    lock.lock();
  }
  lock.unlock();
  connection.publish(presence(false));
  connection.close();
}

void MqttClient::send_next(MqttConnection& connection) {
  std::unique_lock lock(mutex_);
  std::optional<MqttMessage> message = outbox_.take();
  lock.unlock();
  try {
    if (message) connection.publish(*message);
  } catch (const MqttError&) {
    lock.lock();
    outbox_.put_back(std::move(*message));
    throw;
  }
}

void MqttClient::set_trouble(std::optional<MqttError> trouble) {
  const std::scoped_lock lock(mutex_);
  const bool is_news = trouble && trouble_ ? trouble->is_lasting != trouble_->is_lasting
                                           : trouble.has_value() != trouble_.has_value();
  if (is_news && has_started_) {
    note("the broker {}: {}", broker_.shown(),
         trouble ? fmt::format("{}; trying again", trouble->what()) : "connected");
  }
  is_connected_ = !trouble;
  trouble_ = std::move(trouble);
  changed_.notify_all();
}

}  // namespace facespan::server
