#pragma once

#include <mutex>

#include "facespan/core/error.h"
#include "facespan/tasks/collection.h"

namespace facespan::server {

// The videos outside the gallery that a user has chosen. A player fetches them by number, so that
// the key in its address opens no other file. Any thread may call it.
class OpenVideos {
 public:
  std::int64_t add(const MediaFile& video) {
    const std::scoped_lock lock(mutex_);
    auto known = std::ranges::find(videos_, video.file, &MediaFile::file);
    if (known == videos_.end()) known = videos_.emplace(known);
    *known = video;
    return known - videos_.begin() + 1;
  }

  MediaFile at(std::int64_t id) {
    const std::scoped_lock lock(mutex_);
    if (id < 1 || id > std::ssize(videos_)) throw InputError("no video {} is open", id);
    return videos_[id - 1];
  }

 private:
  std::mutex mutex_;
  std::vector<MediaFile> videos_;
};

}  // namespace facespan::server
