#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "facespan/data/labelled_photos.h"
#include "facespan/face/describe/analyser.h"
#include "facespan/face/match/calibration.h"
#include "facespan/gallery/enroll_options.h"
#include "facespan/gallery/results.h"

namespace facespan {

// Adds to the gallery the face of each photo's person. Photos that it has are not read again, one
// that was moved to another person's folder goes with it, and an interrupted run leaves a sound
// gallery that the next completes. It undoes no edit: a new photo under a name that was
// renamed or merged goes to that person.
// The photos of a person of whom no face was found are reported as skipped.
//
// With `replace_changed`, a file whose content has changed takes the place of what was enrolled
// from it. That suits a folder of people, but not one file name that is used again for each new
// snapshot.
Enrollment enroll(Gallery& gallery, const LabelledPhotos& given, const FaceAnalyser& analyser,
                  const Calibration& calibration, bool replace_changed = true,
                  const EnrollOptions& options = {});

// The photos at or below `inputs`, all labelled `name`. Throws InputError if there are none.
LabelledPhotos photos_of(const std::string& name, std::span<const Path> inputs);

}  // namespace facespan
