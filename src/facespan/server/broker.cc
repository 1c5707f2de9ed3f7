#include "facespan/server/broker.h"

#include <glib.h>
#include <mosquitto.h>

#include "facespan/core/error.h"

namespace facespan::server {

Broker Broker::at(const std::string& address) {
  g_autoptr(GUri) uri = g_uri_parse(address.c_str(), G_URI_FLAGS_HAS_PASSWORD, nullptr);
  const auto text = [&](const char* (*part)(GUri*)) {
    return uri && part(uri) ? std::optional<std::string>(part(uri)) : std::nullopt;
  };
  Broker broker{.has_tls = text(g_uri_get_scheme) == "mqtts",
                .host = text(g_uri_get_host).value_or(""),
                .user = text(g_uri_get_user),
                .password = text(g_uri_get_password)};
  std::string path = text(g_uri_get_path).value_or("");
  // An '@' in the host or the path is left over from a password that was cut short.
  if ((!broker.has_tls && text(g_uri_get_scheme) != "mqtt") || broker.host.empty() ||
      text(g_uri_get_query) || text(g_uri_get_fragment) || g_uri_get_port(uri) == 0 ||
      (broker.host + path).find('@') != std::string::npos) {
    throw InputError(
        "the broker's address is wrong. It may have USER:PASSWORD@ before its host, with @ as %40, "
        "/ as %2F, ? as %3F, # as %23 and % as %25. The rest is mqtt://HOST:PORT, or mqtts:// for "
        "TLS");
  }
  broker.port = g_uri_get_port(uri) > 0 ? g_uri_get_port(uri) : broker.has_tls ? 8883 : 1883;
  path.erase(path.find_last_not_of('/') + 1);
  if (!path.empty()) broker.prefix = path.substr(1);
  if (!fits_in_topic(broker.prefix))
    throw InputError("the path of a broker's address begins each topic, and this one cannot");
  return broker;
}

std::string Broker::shown() const {
  const bool is_ipv6 = host.find(':') != std::string::npos;
  return fmt::format("mqtt{}://{}:{}", has_tls ? "s" : "", is_ipv6 ? "[" + host + "]" : host, port);
}

// Brokers keep the topics that start with '$' for themselves.
bool fits_in_topic(const std::string& text) {
  constexpr std::size_t kMostBytes = 100;
  return !text.empty() && text.size() <= kMostBytes && !text.starts_with('$') &&
         text.find_first_of("+#") == std::string::npos &&
         mosquitto_validate_utf8(text.c_str(), static_cast<int>(text.size())) == MOSQ_ERR_SUCCESS;
}

}  // namespace facespan::server
