#pragma once

// For this module's sources: bringing a gallery of an earlier format up to date.

#include <functional>

#include "facespan/gallery/gallery.h"

namespace facespan {

constexpr int kGalleryFormat = 3;
constexpr int kOldestGalleryFormat = 2;

// From format 2, in one transaction. It needs neither photos nor networks.
void migrate(SQLite::Database& database);

// Measures the sharpness that format 2 did not store, in those files that are `wanted` and in
// reach.
void fill_in_sharpness(Gallery& gallery, const std::function<bool(const Path&)>& wanted);

}  // namespace facespan
