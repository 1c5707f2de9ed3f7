#pragma once

#include <span>

#include "facespan/core/json.h"
#include "facespan/face/calibration.h"
#include "facespan/face/verifier.h"
#include "facespan/gallery/enroll.h"
#include "facespan/gallery/identifier.h"
#include "facespan/nets/manifest.h"

// The documents that front ends give for faces and galleries. Scripts rely on their fields.

namespace facespan {

struct FaceExpression;

Json photo_json(const Path& path, std::span<const Face> faces);
Json photo_json(const Path& path, std::span<const NamedFace> faces);
Json photo_json(const Path& path, std::span<const FaceExpression> faces,
                std::span<const std::string> classes);
Json photo_json(const Skipped& skipped);

Json verdict_json(const Verdict& verdict);
Json enrollment_json(const Enrollment& enrollment);
Json people_json(std::span<const Person> people);
Json networks_json(std::span<const Manifest> networks);
Json calibration_json(const Calibration& calibration, const EncoderIdentity& encoder);

}  // namespace facespan
