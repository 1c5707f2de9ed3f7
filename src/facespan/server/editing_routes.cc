#include "facespan/report/gallery_json.h"
#include "facespan/server/routes.h"
#include "facespan/server/session.h"

namespace facespan::server {
namespace {

using Faces = std::vector<FaceId>;

// The faces that a request lists, or those of its cluster or of its person.
FaceSelection faces_in(const Request& request) {
  const Json body = request.json();
  if (body.contains("cluster")) return body["cluster"].get<ClusterId>();
  if (body.contains("person")) return body["person"].get<std::string>();
  return body.at("faces").get<Faces>();
}

Edit name(Gallery& gallery, const Json& body) {
  return body.contains("cluster")
             ? name_cluster(gallery, body["cluster"], body.at("name"))
             : name_faces(gallery, body.at("faces").get<Faces>(), body.at("name"));
}

Edit unname(Gallery& gallery, const Json& body) {
  return unname_faces(gallery, body.at("faces").get<Faces>());
}

Edit answer(Gallery& gallery, const Json& body) {
  return review(
      gallery, body.at("name"),
      {body.value("yes", Faces()), body.value("no", Faces()), body.value("not_faces", Faces())});
}

Edit rename(Gallery& gallery, const Json& body) {
  return rename_person(gallery, body.at("person"), body.at("name"));
}

Edit merge(Gallery& gallery, const Json& body) {
  return merge_people(gallery, body.at("person"), body.at("name"));
}

Reply group(Session& session, const Request& request) {
  return edit_json(session.collection().group(faces_in(request)));
}

template <FaceState kState>
Reply change_state(Session& session, const Request& request) {
  return edit_json(session.collection().set_state(faces_in(request), kState));
}

Reply accept(Session& session, const Request& request) {
  return edit_json(session.recognizer().accept(request.optional<std::string>("name")));
}

Reply undo_last(Session& session, const Request& request) {
  return edit_json(session.undo(request.optional<std::int64_t>("id")));
}

Reply redo_last(Session& session, const Request& /*request*/) { return edit_json(session.redo()); }

Reply preview_forgetting(Session& session, const Request& request) {
  return erasure_json(session.recognizer().plan_erasure({request.text("person")}));
}

Reply forget_person(Session& session, const Request& request) {
  const Json body = request.json();
  ForgetOptions options{.faces = body.value("faces", Faces())};
  if (body.contains("person")) options.name = body["person"].get<std::string>();
  const Erasure erasure = session.recognizer().plan_erasure(options);
  session.jobs().discard("evaluation");  // It and its report may show them.
  session.keep_report("");
  session.drop_undone_edits();
  return erasure_json(erasure, session.recognizer().forget(erasure));
}

}  // namespace

Routes editing_routes() {
  const auto edit = [](const std::string& path, Edit (*make)(Gallery&, const Json&)) {
    return Route{"POST", "/api/edits/" + path, [=](Session& session, const Request& request) {
                   const Json body = request.json();
                   return Reply(edit_json(make(*session.gallery(), body)));
                 }};
  };
  return {edit("name", name),
          edit("unname", unname),
          edit("review", answer),
          edit("rename", rename),
          edit("merge", merge),
          {"POST", "/api/edits/group", group},
          {"POST", "/api/edits/hide", change_state<FaceState::kHidden>},
          {"POST", "/api/edits/show", change_state<FaceState::kShown>},
          {"POST", "/api/edits/remove", change_state<FaceState::kNotAFace>},
          {"POST", "/api/edits/accept", accept},
          {"POST", "/api/undo", undo_last},
          {"POST", "/api/redo", redo_last},
          {"GET", "/api/look-alikes", preview_forgetting},
          {"POST", "/api/forget", forget_person}};
}

}  // namespace facespan::server
