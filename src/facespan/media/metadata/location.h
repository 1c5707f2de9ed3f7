#pragma once

#include <functional>

#include "facespan/core/files.h"

namespace facespan {

enum class Location { kKept, kErased };

// Gives `take` the bytes of a photo or video, piece by piece, until it returns false. Its GPS
// position is erased where it lies, so the length and the pixels stay as they are. Throws
// PhotoError.
void read_to_share(const Path& file, Location location,
                   const std::function<bool(std::string_view)>& take);

}  // namespace facespan
