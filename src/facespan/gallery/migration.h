#pragma once

// For this module's sources: bringing a gallery of an earlier format up to date.

#include <functional>

#include "facespan/gallery/gallery.h"

namespace facespan {

constexpr int kGalleryFormat = 3;
constexpr int kOldestGalleryFormat = 2;

// From format 2, in one transaction. It needs neither photos nor networks.
void migrate(SQLite::Database& database);

// Adds what format 2 did not store, and only the photos can give: their hashes, and the sharpness
// of their faces. It reads those files that are `wanted` and still as they were.
void fill_in_from_photos(Gallery& gallery, const std::function<bool(const Path&)>& wanted);

}  // namespace facespan
