#pragma once

#include "facespan/core/json.h"
#include "facespan/tasks/camera.h"
#include "facespan/tasks/visits.h"

// The documents that front ends give for cameras and visits. Scripts rely on their fields.

namespace facespan {

std::string timestamp_text(Timestamp time);  // "2026-03-02T08:59:41.207Z"

Json stream_event_json(const Path& stream, Timestamp at, const FaceEvent& event);
Json camera_event_json(const Camera& camera, const CameraEvent& event);  // That, and more.
Json camera_json(const Camera& camera);
Json visits_json(const Paged<Visit>& visits);

}  // namespace facespan
