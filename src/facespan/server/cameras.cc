#include "facespan/server/cameras.h"

#include "facespan/core/pause.h"
#include "facespan/core/progress.h"
#include "facespan/report/camera_json.h"
#include "facespan/report/face_json.h"
#include "facespan/server/home_assistant.h"

namespace facespan::server {

void Cameras::start(std::span<const CameraSetup::Entry> entries, const CameraOptions& options,
                    MqttClient* mqtt, const std::string& discovery) {
  if (!entries.empty()) {
    mqtt_ = mqtt;
    keep_visits_ = options.keep_visits;
  }
  const Camera::Observer observer{
      [this](const Camera& camera, const CameraEvent& event) { announce(camera, event); },
      [this](const Camera& camera, const Camera::State& state) {
        announce_state(camera.name(), state.is_online);
      }};
  for (const auto& [name, source, gallery] : entries) {
    announce_state(name, false);
    if (mqtt_ && !discovery.empty()) {
      for (MqttMessage& message : discovery_of(name, mqtt_->prefix(), discovery))
        mqtt_->publish(std::move(message));
    }
    cameras_.emplace_back(recognizer_, name, source, options, observer);
  }

  // Each erasing writes the whole gallery anew, so visits are erased in batches.
  std::chrono::milliseconds period = std::chrono::hours(1);
  if (keep_visits_) period = std::clamp(options.time_kept() / 24, period / 3600, period);
  eraser_ = std::jthread(
      [this, period](const std::stop_token& stop) { erase_expired_visits(period, stop); });
}

void Cameras::stop() {
  for (Camera& camera : cameras_) camera.request_stop();
  for (Camera& camera : cameras_) camera.stop();
  feed_.close();
}

Json Cameras::status() const {
  return {{"cameras", array_of(cameras_, camera_json)},
          {"keep_visits", keep_visits_},
          {"mqtt", mqtt_ ? mqtt_->status() : Json()}};
}

// No face is retained, as the broker would keep it after its person is forgotten. The picture goes
// first, so that it is there for whatever the event sets off.
void Cameras::announce(const Camera& camera, const CameraEvent& event) {
  std::string text = feed_.add(camera_event_json(camera, event));
  if (!mqtt_) return;
  const std::string topic = fmt::format("{}/{}", mqtt_->prefix(), camera.name());
  const bool is_end = event.news.kind == FaceEvent::Kind::kEnd;
  mqtt_->publish({topic + "/picture", event.picture});
  mqtt_->publish({topic + "/events", std::move(text),
                  is_end ? MqttMessage::Kind::kEssential : MqttMessage::Kind::kPassing});
}

void Cameras::announce_state(const std::string& camera, bool is_online) {
  if (!mqtt_) return;
  mqtt_->publish({fmt::format("{}/{}/status", mqtt_->prefix(), camera),
                  is_online ? "online" : "offline", MqttMessage::Kind::kRetained});
}

void Cameras::erase_expired_visits(std::chrono::milliseconds period, const std::stop_token& stop) {
  for (bool goes_on = true; goes_on; goes_on = pause_for(period, stop)) {
    try {
      Visits(recognizer_).erase_expired();
    } catch (const std::exception& error) {
      note("erasing the visits that have expired: {}", error.what());
    }
  }
}

}  // namespace facespan::server
