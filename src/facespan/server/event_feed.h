#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>

#include "facespan/core/json.h"

namespace facespan::server {

// The latest events of one gallery's cameras, which each listener reads at its own pace. Any thread
// may call it.
class EventFeed {
 public:
  // Gives the event the next `id`, and returns its text.
  std::string add(const Json& event);

  // Writes server-sent events until the feed is closed or `write` refuses. It begins after the
  // event with that id, or else with those of the faces that are in view.
  void tell(std::optional<std::int64_t> after, const std::function<bool(std::string_view)>& write);

  void clear();
  void close();

 private:
  struct Entry {
    std::int64_t id = 0;
    std::pair<std::string, int> appearance;  // Its camera and its track.
    bool is_end = false;
    std::chrono::steady_clock::time_point time;
    std::string message;
  };

  void drop_old_entries();
  std::string messages_of_faces_in_view() const;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Entry> entries_;
  bool is_closed_ = false;

  // From the time, so that the ids of a later run are higher.
  std::int64_t last_id_ =
      std::chrono::system_clock::now().time_since_epoch() / std::chrono::seconds(1) * 1'000'000;
};

}  // namespace facespan::server
