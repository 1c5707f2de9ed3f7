#pragma once

// A companion is a second file of one press of the shutter: the RAW file of a JPEG, or the clip of
// a Live Photo.

#include <span>
#include <vector>

#include "facespan/core/files.h"

namespace facespan {

bool may_be_companion(const Path& path);  // By its name.

struct CaptureFile {
  Path path;
  std::string capture;  // These two as in Tags.
  int longest_side = 0;
  bool has_companion = false;

  // From the header of a photo or video. It has no capture if that cannot be read.
  static CaptureFile of(const Path& path);
};

struct Pairing {
  std::size_t companion = 0;  // Positions among the files.
  std::size_t photo = 0;
};

std::vector<Pairing> pair_up(std::vector<CaptureFile> files);

}  // namespace facespan
