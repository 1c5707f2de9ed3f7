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

// Further digits would be noise, and would differ between processors.
double rounded(double value, double steps = 1e5);

template <class Items, class Convert>
Json array_of(const Items& items, Convert convert) {
  Json array = Json::array();
  for (const auto& item : items) array.push_back(convert(item));
  return array;
}

Json box_json(const Box& box);
Json span_json(TimeSpan span);
Json face_json(const Face& face);
Json quality_json(const Face& face);  // Those of its fields that say how well it can be recognised.

// The fields that a face gains from being identified, and from having its expression read.
Json naming_json(const NamedFace& face);
Json expression_json(VectorView probabilities, std::span<const std::string> classes);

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
