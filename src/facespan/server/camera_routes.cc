#include "facespan/report/camera_json.h"
#include "facespan/report/face_json.h"
#include "facespan/report/gallery_json.h"
#include "facespan/server/routes.h"
#include "facespan/server/session.h"

namespace facespan::server {
namespace {

Reply list_cameras(Session& session, const Request& /*request*/) {
  return session.cameras().status();
}

Reply hear_events(Session& session, const Request& request) {
  if (session.cameras().count() == 0) throw InputError("this gallery has no camera");
  const std::shared_ptr<void> place = session.join_listeners();
  if (!place) throw Busy("a gallery's events go to {} listeners at most", Session::kMostListeners);
  const std::optional<std::int64_t> after =
      request.has("after") ? std::optional(request.count("after")) : std::nullopt;
  Reply reply("", "text/event-stream");
  reply.stream = [&session, place, after,
                  is_allowed = request.is_still_allowed](const auto& write) {
    session.cameras().feed().tell(
        after, [&](std::string_view piece) { return is_allowed() && write(piece); });
  };
  return reply;
}

Reply list_visits(Session& session, const Request& request) {
  return visits_json(session.visits().list(request.page()));
}

Reply visit_picture(Session& session, const Request& request) {
  return {session.visits().picture_of(request.count("id")), "image/jpeg"};
}

Reply name_visitor(Session& session, const Request& request) {
  return edit_json(session.visits().name(request.count("id"), request.json().at("name")));
}

Reply erase_some_visits(Session& session, const Request& request) {
  const Json body = request.json();
  const bool is_all = body.value("all", false);
  if (is_all == body.contains("visits")) throw InputError("give either 'visits' or 'all'");
  const Index erased = is_all ? session.visits().erase_all()
                              : session.visits().erase(body["visits"].get<std::vector<VisitId>>());
  session.cameras().feed().clear();
  return Json{{"erased", erased}};
}

}  // namespace

Routes camera_routes() {
  return {{"GET", "/api/cameras", list_cameras, Access::kEvents},
          {"GET", "/api/events", hear_events, Access::kEvents},
          {"GET", "/api/visits", list_visits},
          {"GET", "/api/visits/:id/picture", visit_picture, Access::kPictures},
          {"POST", "/api/visits/:id/name", name_visitor},
          {"POST", "/api/visits/erase", erase_some_visits}};
}

}  // namespace facespan::server
