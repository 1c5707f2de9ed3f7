#pragma once

// Bringing a gallery of an earlier format up to date.

#include "facespan/gallery/gallery.h"

namespace facespan {

constexpr int kGalleryFormat = 4;
constexpr int kOldestGalleryFormat = 2;

// From any earlier format, in one transaction. It needs neither photos nor networks.
void migrate(Gallery& gallery);

}  // namespace facespan
