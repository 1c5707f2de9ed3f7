#pragma once

// For this module's sources: what an enrolment points out once its faces are stored.

#include "facespan/gallery/search/search.h"

namespace facespan {

// Fills in the report's `faces` that have an id, and lists those that look filed under the wrong
// person, and those of their people who look like someone else. `people` may be out of date.
void check_enrolled(const Gallery& gallery, PeopleIndex people, const Calibration& calibration,
                    Enrollment& report);

// A photo with no face is only listed, unless it leaves its person out of the gallery.
void skip_people_without_a_face(const Gallery& gallery, Enrollment& report);

}  // namespace facespan
