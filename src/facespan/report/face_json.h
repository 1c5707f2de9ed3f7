#pragma once

#include <span>

#include "facespan/core/json.h"
#include "facespan/core/text.h"
#include "facespan/gallery/results.h"
#include "facespan/tasks/face_results.h"
#include "facespan/tasks/networks.h"
#include "facespan/tasks/tracking.h"

// The documents that front ends give for faces and galleries. Scripts rely on their fields.

namespace facespan {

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

// With all that a task made of it.
Json face_json(const FaceResult& face);

Json file_json(const FileResult& file);
Json frame_json(const Path& path, Index number, double time);
Json frame_json(const FrameResult& frame);
Json event_json(const FaceEvent& event);
Json tracked_json(const TrackedFrame& tracked);
Json skipped_json(const Skipped& skipped);
Json passed_over_json(const PassedOver& passed_over);

// Readers of a line for each file expect no other line, so the last one says what was passed over.
Json line_with(Json line, const PassedOver& passed_over);

// More would be gigabytes of text.
constexpr Index kMostPairsInJson = 1'000'000;
Json comparison_json(const FaceComparison& comparison);
Json compared_json(const FaceComparison& comparison);  // All of that but its three tables.

Json verdict_json(const Verdict& verdict);
Json enrollment_json(const Enrollment& enrollment);
Json person_json(const Person& person);
Json people_json(std::span<const Person> people);
Json networks_json(std::span<const Manifest> networks);
Json calibration_json(const Calibrated& calibrated);

}  // namespace facespan
