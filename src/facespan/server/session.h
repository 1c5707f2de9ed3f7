#pragma once

#include <semaphore>

#include "facespan/gallery/gallery.h"
#include "facespan/server/jobs.h"

namespace facespan::server {

// What the requests of one run share. Any thread may call it.
class Session {
 public:
  Session(const Path& gallery, ReaderOptions options, std::string picture_key);

  // The gallery, for one request at a time. Slow work on photos belongs outside.
  class Turn {
   public:
    explicit Turn(Session& session) : lock_(session.gallery_mutex_), gallery_(session.gallery_) {}
    Gallery& operator*() const { return gallery_; }
    Gallery* operator->() const { return &gallery_; }

   private:
    std::scoped_lock<std::mutex> lock_;
    Gallery& gallery_;
  };
  Turn gallery() { return Turn(*this); }

  // A connection of its own, for work that would hold up the others.
  Gallery open_gallery() const { return Gallery(gallery_.path()); }

  // Runs `work` when few enough others are decoding photos, which bounds the memory that they take.
  template <class Work>
  auto decoding(Work work) {
    decoders_.acquire();
    const std::shared_ptr<void> release(nullptr, [&](void*) { decoders_.release(); });
    return work();
  }

  // These load the networks on first need, and again if the gallery has changed its encoder.
  FaceReader reader();
  Calibration calibration();

  const ReaderOptions& options() const { return options_; }
  const std::string& picture_key() const { return picture_key_; }
  Jobs& jobs() { return jobs_; }

  // The page of the last evaluation; empty if there is none.
  std::string report();
  void keep_report(std::string page);

 private:
  std::mutex gallery_mutex_;
  Gallery gallery_;
  ReaderOptions options_;
  std::string picture_key_;
  std::counting_semaphore<> decoders_;

  std::mutex reader_mutex_;
  std::optional<FaceReader> reader_;
  std::mutex report_mutex_;
  std::string report_;

  Jobs jobs_;  // Last, so that a job ends before what it uses does.
};

}  // namespace facespan::server
