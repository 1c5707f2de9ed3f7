#include <fstream>

#include "facespan/core/installation.h"
#include "facespan/report/face_json.h"
#include "facespan/report/gallery_json.h"
#include "facespan/server/callers.h"
#include "facespan/server/routes.h"
#include "facespan/server/session.h"

namespace facespan::server {
namespace {

FaceState state_of(const Request& request) {
  return request.count("hidden", 0) > 0 ? FaceState::kHidden : FaceState::kShown;
}

Reply health(Session& /*session*/, const Request& /*request*/) {
  return Json{{"status", "ok"}, {"version", version()}};
}

Reply status(Session& session, const Request& request) {
  // The job first, so that the counts are no older than a job that is said to be done.
  const Json job = session.jobs().status();
  const CollectionStatus now = session.collection().status();
  return Json{{"gallery", std::filesystem::absolute(session.path()).native()},
              {"media", now.media},
              {"named", now.named},
              {"unnamed", now.unnamed},
              {"unclustered", now.has_unclustered_faces},
              {"undo", now.last_edit ? edit_json(*now.last_edit) : Json()},
              {"job", job},
              {"cameras", session.cameras().count()},
              {"visits", session.visits().list({.limit = 0}).total},
              {"key", request.caller->picture_key}};
}

Reply people(Session& session, const Request& /*request*/) {
  return people_json(session.gallery()->people());
}

Reply list_clusters(Session& session, const Request& request) {
  const FaceState state = state_of(request);
  const Index sample = request.count("sample", 0);
  const std::vector<Cluster> all = session.collection().clusters(
      state, request.count("min_size", 1), request.count("max_size", Page().limit));
  const std::span<const Cluster> page = request.page().of(all);
  Json document = clusters_json(session.collection().with_faces(page, state, sample), sample == 0);
  document["total"] = all.size();
  const auto names = session.recognizer().likely_names(page, state);
  for (std::size_t i = 0; i < names.size(); ++i) document["clusters"][i]["likely_name"] = names[i];
  return document;
}

Reply list_faces(Session& session, const Request& request) {
  const Collection collection = session.collection();
  const FaceOrder order =
      request.count("best", 0) > 0 ? FaceOrder::kBestFirst : FaceOrder::kLeastLikelyFirst;
  const auto [faces, total] =
      request.has("cluster")
          ? collection.faces_of(request.count("cluster"), state_of(request), request.page())
          : collection.faces_of(request.text("name"), order, request.page());
  return Json{{"faces", array_of(faces, stored_face_json)}, {"total", total}};
}

Reply suggestions(Session& session, const Request& request) {
  const Found found = session.recognizer().suggestions(request.text("name"));
  return Json{{"faces", array_of(request.page().of(found.hits), hit_json)},
              {"total", found.hits.size()}};
}

Reply questions(Session& session, const Request& /*request*/) {
  return people_json(session.recognizer().questions());
}

Reply checks(Session& session, const Request& /*request*/) {
  return checks_json(*session.gallery(), session.recognizer().check_labels());
}

Reply library(Session& session, const Request& /*request*/) {
  return folders_json(session.recognizer().folders());
}

Reply find(Session& session, const Request& request) {
  const Found found =
      session.recognizer().find(request.text("name"), {request.number("false_match_rate")});
  const std::vector<FileHits> files = hits_by_file(found);
  return found_json(request.page().of(files), std::ssize(files), found);
}

Reply download_backup(Session& session, const Request& /*request*/) {
  Reply reply("", "application/vnd.sqlite3");
  reply.stream = [copy = session.collection().backup()](const auto& write) {
    std::ifstream file(copy->path(), std::ios::binary);
    std::string piece(1 << 16, '\0');
    while (file.read(piece.data(), std::ssize(piece)).gcount() > 0) {
      if (!write(std::string_view(piece).substr(0, file.gcount()))) return;
    }
    if (!file.eof()) throw std::runtime_error("the copy cannot be read");
  };
  return reply;
}

}  // namespace

Routes browsing_routes() {
  return {{"GET", "/api/health", health, Access::kAnyone},
          {"GET", "/api/status", status},
          {"GET", "/api/people", people, Access::kEnroll},
          {"GET", "/api/clusters", list_clusters},
          {"GET", "/api/faces", list_faces},
          {"GET", "/api/suggestions", suggestions},
          {"GET", "/api/questions", questions},
          {"GET", "/api/checks", checks},
          {"GET", "/api/library", library},
          {"GET", "/api/find", find},
          {"GET", "/api/backup", download_backup}};
}

}  // namespace facespan::server
