#pragma once

#include <mutex>
#include <thread>

#include "facespan/gallery/visits/visit.h"
#include "facespan/tasks/recognizer.h"

namespace facespan {

struct CameraOptions {
  std::optional<double> false_match_rate;  // For a whole visit; by default kUsualNamingRate.
  std::optional<double> keep_visits;       // For so many days. Without it, none is stored.

  void validate() const;
  std::chrono::milliseconds time_kept() const;  // Zero if none is stored.
};

struct CameraEvent {
  Timestamp at;
  FaceEvent news;
  std::string picture;               // A JPEG file of the face at its clearest so far.
  std::optional<VisitId> visit;      // At the end of one that was stored.
  std::optional<VisitorId> visitor;  // Of a stranger who was here before, or is stored now.
};

// Watches one source on a thread of its own for as long as it lives, whatever goes wrong: a source
// that cannot be opened is tried again. Each appearance that begins also ends. A recording is
// played once, at the speed of life.
class Camera {
 public:
  struct State {
    bool is_online = false;
    std::string trouble;  // Why it is not; empty at first.
  };

  // Both are called on the camera's thread, which they hold up.
  struct Observer {
    std::function<void(const Camera&, const CameraEvent&)> on_event;
    std::function<void(const Camera&, const State&)> on_state;
  };

  // Loads the networks, and throws InputError if it cannot. `recognizer` must outlive it.
  Camera(Recognizer& recognizer, std::string name, Input source, const CameraOptions& options,
         Observer observer);

  const std::string& name() const { return name_; }
  const Path& path() const { return source_.path; }  // Without any password.
  State state() const;

  // Any thread may call the first. The second also waits until its appearances have ended.
  void request_stop() { thread_.request_stop(); }
  void stop();

 private:
  void run(const std::stop_token& stop);
  void follow(Watch& watch, const std::stop_token& stop);
  void end_appearances(std::optional<Watch>& watch);
  void tell(FaceEvent news);
  void look_up_or_store(CameraEvent& event);
  void set_state(const State& state);

  Recognizer& recognizer_;
  std::string name_;
  Input source_;
  CameraOptions options_;
  Observer observer_;

  // Of its thread. Each Watch counts its tracks and its seconds anew.
  int last_track_ = 0;
  int earlier_tracks_ = 0;
  Timestamp opened_at_;
  std::map<int, FaceEvent> unended_;

  mutable std::mutex mutex_;
  State state_;
  std::jthread thread_;  // Last, so that it ends before what it uses does.
};

}  // namespace facespan
