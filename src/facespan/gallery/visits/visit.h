#pragma once

#include <chrono>

#include "facespan/gallery/gallery.h"

namespace facespan {

using VisitId = std::int64_t;
using VisitorId = VisitId;  // A stranger goes by the number of their first visit.
using Timestamp = std::chrono::sys_time<std::chrono::milliseconds>;

inline Timestamp timestamp_now() {
  return std::chrono::floor<std::chrono::milliseconds>(std::chrono::system_clock::now());
}

// One appearance before a camera, as a gallery keeps it.
struct Visit {
  VisitId id = 0;
  std::string camera;
  Timestamp start;
  Timestamp end;
  Timestamp expires;
  Face face;  // In its clearest frame.

  // At most one of these. A stranger whose face is too poor to compare has no number.
  std::optional<std::string> name;
  std::optional<VisitorId> visitor;
};

}  // namespace facespan
