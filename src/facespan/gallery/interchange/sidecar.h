#pragma once

#include "facespan/gallery/interchange/xmp.h"

namespace facespan {

// The photo's sidecar if it has one: digiKam's "a.jpg.xmp", or else Lightroom's "a.xmp", unless
// that is a RAW file's.
std::optional<Path> sidecar_of(const Path& photo);

// "a.xmp" for a RAW file, as Lightroom reads no other. For other photos it reads none at all.
Path new_sidecar_of(const Path& photo);

// Throws InputError, which names the sidecar, if it is no XMP or its regions are malformed.
Xmp read_sidecar(const Path& sidecar);

}  // namespace facespan
