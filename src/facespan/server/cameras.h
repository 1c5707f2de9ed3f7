#pragma once

#include <list>

#include "facespan/server/camera_setup.h"
#include "facespan/server/event_feed.h"
#include "facespan/server/mqtt_client.h"

namespace facespan::server {

// The cameras of one gallery, and where their events go. It also erases the gallery's visits as
// they expire, whichever run stored them.
class Cameras {
 public:
  explicit Cameras(Recognizer& recognizer) : recognizer_(recognizer) {}

  // Once, before other threads use it. `mqtt` may be null, and must outlive this.
  void start(std::span<const CameraSetup::Entry> entries, const CameraOptions& options,
             MqttClient* mqtt, const std::string& discovery);

  void stop();  // Its listeners still hear each appearance end.

  Index count() const { return std::ssize(cameras_); }
  Json status() const;
  EventFeed& feed() { return feed_; }

 private:
  void announce(const Camera& camera, const CameraEvent& event);
  void announce_state(const std::string& camera, bool is_online);
  void erase_expired_visits(std::chrono::milliseconds period, const std::stop_token& stop);

  Recognizer& recognizer_;
  MqttClient* mqtt_ = nullptr;
  std::optional<double> keep_visits_;
  EventFeed feed_;
  std::list<Camera> cameras_;  // These two last, so that they end before what they use does.
  std::jthread eraser_;
};

}  // namespace facespan::server
