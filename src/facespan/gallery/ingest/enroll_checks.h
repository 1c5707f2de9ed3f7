#pragma once

// For this module's sources: what an enrolment points out once its faces are stored.

#include <map>

#include "facespan/gallery/ingest/enroll.h"

namespace facespan {

// Lists in `report` those of the faces that are too poor or look filed under the wrong person, and
// those of their people who look like someone else in the gallery.
void check_enrolled(const Gallery& gallery, const std::map<FaceId, LabelledPhoto>& faces,
                    const Calibration& calibration, Enrollment& report);

}  // namespace facespan
