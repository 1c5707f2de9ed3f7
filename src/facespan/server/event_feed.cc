#include "facespan/server/event_feed.h"

#include <set>

#include "facespan/core/json_values.h"

namespace facespan::server {
namespace {

constexpr std::size_t kMostEntries = 1000;
constexpr std::chrono::minutes kOldestEntry(5);

// Only a write shows that a listener has gone, and a proxy cuts a line that is silent.
constexpr std::chrono::seconds kHeartbeat(2);

}  // namespace

std::string EventFeed::add(const Json& event) {
  const std::scoped_lock lock(mutex_);
  Json numbered{{"id", ++last_id_}};
  numbered.update(event);
  std::string text = json_text(numbered);
  entries_.push_back({last_id_,
                      {event["camera"], event["track"]},
                      event["event"] == "end",
                      std::chrono::steady_clock::now(),
                      fmt::format("id: {}\ndata: {}\n\n", last_id_, text)});
  drop_old_entries();
  changed_.notify_all();
  return text;
}

void EventFeed::tell(std::optional<std::int64_t> after,
                     const std::function<bool(std::string_view)>& write) {
  std::unique_lock lock(mutex_);
  drop_old_entries();
  std::string due = after ? "" : messages_of_faces_in_view();
  for (std::int64_t told = after.value_or(last_id_);;) {
    for (const Entry& entry : std::ranges::subrange(
             std::ranges::upper_bound(entries_, told, {}, &Entry::id), entries_.end())) {
      due += entry.message;
    }
    told = last_id_;
    const bool is_last = is_closed_;
    lock.unlock();
    if (!write(due.empty() ? ":\n\n" : due) || is_last) return;
    due.clear();
    lock.lock();
    changed_.wait_for(lock, kHeartbeat, [&] { return is_closed_ || last_id_ > told; });
  }
}

void EventFeed::clear() {
  const std::scoped_lock lock(mutex_);
  entries_.clear();
}

void EventFeed::close() {
  const std::scoped_lock lock(mutex_);
  is_closed_ = true;
  changed_.notify_all();
}

void EventFeed::drop_old_entries() {
  const auto oldest = std::chrono::steady_clock::now() - kOldestEntry;
  while (entries_.size() > kMostEntries || (!entries_.empty() && entries_.front().time < oldest))
    entries_.pop_front();
}

std::string EventFeed::messages_of_faces_in_view() const {
  std::set<std::pair<std::string, int>> ended;
  for (const Entry& entry : entries_) {
    if (entry.is_end) ended.insert(entry.appearance);
  }
  std::string messages;
  for (const Entry& entry : entries_) {
    if (!ended.contains(entry.appearance)) messages += entry.message;
  }
  return messages;
}

}  // namespace facespan::server
