#include "facespan/server/home_assistant.h"

#include "facespan/core/hash.h"
#include "facespan/core/installation.h"
#include "facespan/core/json_values.h"

namespace facespan::server {

std::vector<MqttMessage> discovery_of(const std::string& camera, const std::string& prefix,
                                      const std::string& discovery) {
  const std::string topic = fmt::format("{}/{}", prefix, camera);
  // It takes only ASCII letters, digits, '_' and '-' there.
  const std::string device = fmt::format("facespan_{:.12}", sha256(topic));
  const auto entity = [&](const std::string& component, Json config) {
    config.update(
        {{"unique_id", fmt::format("{}_{}", device, component)},
         {"qos", 1},
         {"availability", {{{"topic", prefix + "/status"}}, {{"topic", topic + "/status"}}}},
         {"availability_mode", "all"},
         {"device", {{"identifiers", {device}}, {"name", camera}, {"manufacturer", "facespan"}}},
         {"origin", {{"name", "facespan"}, {"sw_version", version()}}}});
    return MqttMessage{fmt::format("{}/{}/{}/config", discovery, component, device),
                       json_text(config), MqttMessage::Kind::kRetained};
  };
  return {
      entity("event", {{"name", "Face"},
                       {"state_topic", topic + "/events"},
                       {"event_types", {"begin", "change", "end"}},
                       {"value_template",
                        "{{ {'event_type': value_json.event, 'name': value_json.name, "
                        "'visitor': value_json.visitor, 'track': value_json.track} | tojson }}"}}),
      entity("sensor", {{"name", "Last visitor"},
                        {"state_topic", topic + "/events"},
                        {"value_template",
                         "{{ value_json.name or ('Visitor ' ~ value_json.visitor "
                         "if value_json.visitor else 'Stranger') }}"}}),
      entity("image", {{"name", "Last face"},
                       {"image_topic", topic + "/picture"},
                       {"content_type", "image/jpeg"}})};
}

}  // namespace facespan::server
