#pragma once

#include <vector>

#include "facespan/core/files.h"
#include "facespan/face/describe/analyser.h"
#include "facespan/face/match/calibration.h"

namespace facespan {

// For each person, their photos.
using PhotosByPerson = std::vector<std::vector<Path>>;

// Fits a calibration on the main face of each photo, or of a sample if there are thousands. Photos
// that cannot be read are added to `skipped`. Throws InputError for too few people to trust.
Calibration calibrate_on_own_photos(const FaceAnalyser& analyser, const PhotosByPerson& photos,
                                    const std::string& source, std::vector<Skipped>& skipped);

// On the first `photos_each` photos of the first `people` demo people. Throws InputError if the
// encoder tells them apart worse than any working one does.
Calibration calibrate_on_demo_faces(const FaceAnalyser& analyser, int people, int photos_each);

// The one that an encoder comes with: a trained model's own, or else one on the demo faces.
Calibration standard_calibration(const FaceAnalyser& analyser);

// Whether it is a standard one from an earlier version, and so is to be made again. A user's own
// cannot be, as their photos are not at hand, and still serves.
bool is_outdated(const Calibration& calibration);

// The one for work without a gallery, and for new galleries. It is kept in the cache, and is the
// standard one unless keep_calibration() was given another.
Calibration calibration_of(const FaceAnalyser& analyser);
void keep_calibration(const FaceAnalyser& analyser, const Calibration& calibration);

}  // namespace facespan
