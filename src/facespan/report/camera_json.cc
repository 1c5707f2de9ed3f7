#include "facespan/report/camera_json.h"

#include <fmt/chrono.h>

#include "facespan/report/face_json.h"
#include "facespan/report/pictures.h"

namespace facespan {

std::string timestamp_text(Timestamp time) { return fmt::format("{:%FT%T}Z", time); }

Json stream_event_json(const Path& stream, Timestamp at, const FaceEvent& event) {
  Json document{{"path", stream.native()}, {"at", timestamp_text(at)}};
  document.update(event_json(event));
  return document;
}

Json camera_event_json(const Camera& camera, const CameraEvent& event) {
  Json document{{"camera", camera.name()}};
  document.update(stream_event_json(camera.path(), event.at, event.news));
  document["visit"] = event.visit;
  document["visitor"] = event.visitor;
  document["picture"] = data_uri("image/jpeg", event.picture);
  return document;
}

Json camera_json(const Camera& camera) {
  const auto [is_online, trouble] = camera.state();
  return {{"name", camera.name()},
          {"path", camera.path().native()},
          {"online", is_online},
          {"error", trouble.empty() ? Json() : Json(trouble)}};
}

Json visits_json(const Paged<Visit>& visits) {
  const auto visit_json = [](const Visit& visit) {
    Json document{{"id", visit.id},
                  {"camera", visit.camera},
                  {"name", visit.name},
                  {"visitor", visit.visitor},
                  {"arrived", timestamp_text(visit.start)},
                  {"left", timestamp_text(visit.end)},
                  {"expires", timestamp_text(visit.expires)}};
    document.update(quality_json(visit.face));
    return document;
  };
  return {{"visits", array_of(visits.items, visit_json)}, {"total", visits.total}};
}

}  // namespace facespan
