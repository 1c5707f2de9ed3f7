#pragma once

#include <mutex>

#include "facespan/gallery/results.h"
#include "facespan/gallery/search/enrolled_people.h"

namespace facespan {

// One state of a gallery. SQLite's count of commits misses a copy that is laid over the file and
// has had as many, and the file's time is too coarse to tell two commits apart.
struct Revision {
  std::uint64_t inode = 0;
  std::int64_t changed = 0;  // The file's ctime in nanoseconds, which no copying preserves.
  std::int64_t commits = 0;  // As Gallery::revision() counts them.

  bool operator==(const Revision&) const = default;
};

// A value that is made when it is first asked for. Threads that ask meanwhile wait for it.
template <class Value>
class Lazy {
 public:
  std::shared_ptr<const Value> get(const std::function<std::shared_ptr<const Value>()>& make) {
    const std::scoped_lock lock(mutex_);
    if (!value_) value_ = make();
    return value_;
  }

 private:
  std::mutex mutex_;
  std::shared_ptr<const Value> value_;
};

// What has been worked out from a gallery at one revision.
struct GallerySnapshot {
  Revision revision;
  Lazy<Calibration> calibration;
  Lazy<PeopleIndex> people;
  Lazy<std::vector<Person>> questions;
  Lazy<LabelChecks> checks;
};

}  // namespace facespan
