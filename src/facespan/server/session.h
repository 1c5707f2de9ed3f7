#pragma once

#include <atomic>
#include <semaphore>

#include "facespan/server/cameras.h"
#include "facespan/server/jobs.h"
#include "facespan/server/open_videos.h"
#include "facespan/server/publication.h"
#include "facespan/tasks/visits.h"

namespace facespan::server {

// What the requests for one gallery share. Any thread may call it.
class Session {
 public:
  static constexpr int kMostListeners = 16;

  Session(const Path& gallery, NetworkOptions options);

  const Path& path() const { return path_; }
  Recognizer& recognizer() { return recognizer_; }
  Collection collection() { return Collection(recognizer_); }
  Visits visits() { return Visits(recognizer_); }
  std::shared_ptr<Gallery> gallery() { return recognizer_.gallery(); }

  // Runs `work` when few enough others are decoding photos, which bounds the memory that they take.
  template <class Work>
  auto decoding(Work work) {
    decoders_.acquire();
    const std::shared_ptr<void> release(nullptr, [&](void*) { decoders_.release(); });
    return work();
  }

  // A place among its uploads until it is let go. Null if there are `most` already.
  std::shared_ptr<void> join_queue(int most);
  int queued() const { return queued_; }

  std::shared_ptr<void> join_listeners();  // Likewise, among those who hear its events.
  Cameras& cameras() { return cameras_; }

  Jobs& jobs() { return jobs_; }

  OpenVideos& videos() { return videos_; }

  Publication& publication() { return publication_; }
  void discard_copies();  // Also those that are being made.

  // The page of the last evaluation; empty if there is none.
  std::string report();
  void keep_report(std::string page);

  // The edits that were undone in this run can be made again, by their ids or else the last to be
  // undone first.
  Edit undo(std::optional<std::int64_t> id);
  Edit redo(std::optional<std::int64_t> id);
  void drop_undone_edits();

 private:
  Path path_;
  Recognizer recognizer_;
  std::counting_semaphore<> decoders_;
  std::atomic<int> queued_ = 0;
  std::atomic<int> listeners_ = 0;

  std::mutex report_mutex_;
  std::string report_;

  std::mutex undone_mutex_;
  std::vector<UndoneEdit> undone_;

  OpenVideos videos_;
  Publication publication_{recognizer_};
  Cameras cameras_{recognizer_};
  Jobs jobs_;  // Last, so that a job ends before what it uses does.
};

}  // namespace facespan::server
