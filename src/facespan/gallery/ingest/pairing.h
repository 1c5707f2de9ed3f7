#pragma once

#include "facespan/gallery/ingest/scan_plan.h"
#include "facespan/gallery/results.h"

namespace facespan {

// Records each RAW file and Live Photo's clip of `plan.to_pair` as the companion of its photo, so
// that it is not searched too. One that was searched is dropped, unless a user has touched its
// faces. Moves them to the `report`'s companions, and returns the unknown ones that have no photo.
FilesToRead pair_companions(Gallery& gallery, const ScanPlan& plan, const FolderSearches& searches,
                            ScanReport& report);

}  // namespace facespan
