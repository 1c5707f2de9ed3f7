#pragma once

#include <functional>
#include <optional>
#include <span>

#include "facespan/core/files.h"
#include "facespan/media/image.h"

namespace facespan {

// Face regions in XMP sidecars, as the Metadata Working Group's guidelines (2.0) define them.

struct Region {
  std::string name;
  Box box;           // In fractions of the picture as it is stored, before its EXIF orientation.
  std::string mark;  // By which its writer knows it again. Other programs leave none.
};

// The photo's sidecar if it has one: digiKam's "a.jpg.xmp", or else Lightroom's "a.xmp".
std::optional<Path> sidecar_of(const Path& photo);

// Those that are faces and have a name. Throws InputError if the file is no XMP.
std::vector<Region> read_regions(const Path& sidecar);

// Adds the regions, in place of the faces that lie there, and removes those for which
// `is_withdrawn`. Throws InputError, and leaves the file as it is, if it exists and is no XMP.
void write_regions(const Path& sidecar, std::span<const Region> regions, cv::Size stored_size,
                   const std::function<bool(const Region&)>& is_withdrawn);

}  // namespace facespan
