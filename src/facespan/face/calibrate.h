#pragma once

#include <vector>

#include "facespan/core/files.h"
#include "facespan/face/calibration.h"
#include "facespan/face/face_reader.h"

namespace facespan {

// For each person, their photos.
using PhotosByPerson = std::vector<std::vector<Path>>;

// Fits a calibration on the main face of each photo, or of a sample if there are thousands. Photos
// that cannot be read are added to `skipped`. Throws InputError for too few people to trust.
Calibration calibrate_on_own_photos(const FaceReader& reader, const PhotosByPerson& photos,
                                    const std::string& source, std::vector<Skipped>& skipped);

// On the first `photos_each` photos of the first `people` demo people. Throws InputError if the
// encoder tells them apart worse than any working one does.
Calibration calibrate_on_demo_faces(const FaceReader& reader, int people, int photos_each);

// The calibration kept for this encoder and kind of detector. On first use it is fitted on all the
// demo faces.
Calibration calibration_of(const FaceReader& reader);

// The same without loading either: with the encoder's usual kind of detector, or else the other.
// Nothing if none is kept.
std::optional<Calibration> kept_calibration(const EncoderIdentity& encoder);

// Makes `calibration` the one that calibration_of() gives from now on.
void keep_calibration(const FaceReader& reader, const Calibration& calibration);

}  // namespace facespan
