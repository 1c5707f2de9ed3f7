#pragma once

#include "facespan/face/match/calibration.h"
#include "facespan/gallery/results.h"

namespace facespan {

// Of the hits in copies of one photo, which were resized or saved again, leaves the one in the
// largest, with the paths of the others. The order stays.
void keep_best_copies(const Gallery& gallery, const Calibration& calibration,
                      std::vector<Hit>& hits);

}  // namespace facespan
