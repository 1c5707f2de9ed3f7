#pragma once

#include "facespan/gallery/gallery.h"

namespace facespan {

struct Overview {
  std::int64_t media = 0;    // Photos and videos that have a file.
  std::int64_t named = 0;    // Faces.
  std::int64_t unnamed = 0;  // Less the hidden ones.
};

Overview overview(const Gallery& gallery);

// Those that have a file, in the order of their paths.
std::vector<MediaId> media_by_path(const Gallery& gallery);

}  // namespace facespan
