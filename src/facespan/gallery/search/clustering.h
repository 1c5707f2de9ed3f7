#pragma once

#include "facespan/face/match/match_rule.h"
#include "facespan/gallery/gallery.h"

namespace facespan {

// Groups the unnamed faces by person, and stores the result. Two groups join if their faces are, on
// average, more alike than all but the share `rate` of strangers. Hidden faces and the clusters
// that users made stay as they are. A cluster takes the id of its first face, so it keeps its
// number as it grows. In a large gallery, a few new faces are only fitted into the earlier groups.
void cluster(Gallery& gallery, const Calibration& calibration, double rate = kUsualClusterRate);

}  // namespace facespan
