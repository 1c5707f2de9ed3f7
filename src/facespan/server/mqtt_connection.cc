#include "facespan/server/mqtt_connection.h"

#include <mosquitto.h>

#include <chrono>
#include <mutex>

#include "facespan/core/address.h"
#include "facespan/server/keys.h"

namespace facespan::server {
namespace {

constexpr int kAtLeastOnce = 1;
constexpr int kKeepAliveSeconds = 15;

mosquitto* new_handle(void* owner) {
  static std::once_flag prepared;
  std::call_once(prepared, mosquitto_lib_init);
  // A broker need not take an id of more than 23 letters and digits, and drops its earlier bearer.
  return mosquitto_new(("facespan" + random_secret().substr(0, 15)).c_str(), true, owner);
}

}  // namespace

MqttConnection::MqttConnection(const Broker& broker, const MqttMessage& will,
                               std::function<bool()> gives_up)
    : gives_up_(std::move(gives_up)), handle_(new_handle(this), mosquitto_destroy) {
  if (!handle_) throw MqttError("too many files are open", false);
  set_callbacks();
  mosquitto* handle = handle_.get();
  check(mosquitto_int_option(handle, MOSQ_OPT_TCP_NODELAY, 1));
  check(mosquitto_will_set(handle, will.topic.c_str(), static_cast<int>(will.payload.size()),
                           will.payload.data(), kAtLeastOnce, true));
  if (broker.user) {
    check(mosquitto_username_pw_set(handle, broker.user->c_str(),
                                    broker.password ? broker.password->c_str() : nullptr));
  }
  // The library checks that the certificate is for the host, also if that is an IP address.
  if (const std::string authorities = trusted_authorities(); broker.has_tls) {
    const int code =
        authorities.empty()
            ? mosquitto_int_option(handle, MOSQ_OPT_TLS_USE_OS_CERTS, 1)
            : mosquitto_tls_set(handle, authorities.c_str(), nullptr, nullptr, nullptr, nullptr);
    if (code != MOSQ_ERR_SUCCESS) throw MqttError("cannot read " + authorities, true);
  }
  check(mosquitto_connect_async(handle, broker.host.c_str(), broker.port, kKeepAliveSeconds));
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(kKeepAliveSeconds);
  wait_until([&] { return answer_ || std::chrono::steady_clock::now() > deadline; });
  if (!answer_) throw MqttError("it does not answer", false);
}

MqttConnection::~MqttConnection() = default;

void MqttConnection::set_callbacks() {
  mosquitto_connect_callback_set(handle_.get(), [](mosquitto*, void* self, int answer) {
    static_cast<MqttConnection*>(self)->answer_ = answer;
  });
  mosquitto_publish_callback_set(handle_.get(), [](mosquitto*, void* self, int) {
    static_cast<MqttConnection*>(self)->is_acknowledged_ = true;
  });
  // Only its log tells a bad certificate from a broken connection.
  mosquitto_log_callback_set(handle_.get(), [](mosquitto*, void* self, int, const char* line) {
    if (std::string_view(line).ends_with("certificate verify failed"))
      static_cast<MqttConnection*>(self)->distrusts_certificate_ = true;
  });
}

void MqttConnection::check(int code) const {
  constexpr int kWrongPassword = 4;  // These two are answers of MQTT 3.1.1.
  constexpr int kNotAuthorised = 5;
  if (distrusts_certificate_) {
    throw MqttError(
        "its certificate must be for this name or IP address, and if it is of your own making, be "
        "named in SSL_CERT_FILE",
        true);
  }
  if (answer_ == kWrongPassword || answer_ == kNotAuthorised)
    throw MqttError("it refuses this user and password", true);
  if (answer_ > 0) throw MqttError(mosquitto_connack_string(*answer_), false);
  if (code == MOSQ_ERR_SUCCESS) return;
  if (code == MOSQ_ERR_TLS) throw MqttError("it is down, or has no TLS on this port", false);
  std::string cause = mosquitto_strerror(code);
  if (cause.ends_with('.')) cause.pop_back();
  throw MqttError(cause, false);
}

void MqttConnection::wait_until(const std::function<bool()>& is_done) {
  constexpr int kMilliseconds = 100;
  while (!is_done()) {
    if (gives_up_()) throw MqttError("it does not answer", false);
    check(mosquitto_loop(handle_.get(), kMilliseconds, 1));
  }
}

void MqttConnection::publish(const MqttMessage& message) {
  is_acknowledged_ = false;
  check(mosquitto_publish(handle_.get(), nullptr, message.topic.c_str(),
                          static_cast<int>(message.payload.size()), message.payload.data(),
                          kAtLeastOnce, message.kind == MqttMessage::Kind::kRetained));
  wait_until([&] { return is_acknowledged_; });
}

void MqttConnection::keep_alive() { check(mosquitto_loop(handle_.get(), 0, 1)); }

void MqttConnection::close() { check(mosquitto_disconnect(handle_.get())); }

}  // namespace facespan::server
