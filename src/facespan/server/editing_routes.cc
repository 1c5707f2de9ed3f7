#include "facespan/report/face_json.h"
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

FaceState face_state_named(const std::string& name) {
  const auto* found = std::ranges::find(kFaceStateNames, name);
  if (found == kFaceStateNames.end())
    throw InputError("a state is one of {}, not '{:.40}'", fmt::join(kFaceStateNames, ", "), name);
  return static_cast<FaceState>(found - kFaceStateNames.begin());
}

SeenLabel seen_label(const Json& face) {
  SeenLabel seen{face.at("id").get<FaceId>()};
  if (!face.at("name").is_null()) seen.name = face["name"].get<std::string>();
  if (face.contains("state")) seen.state = face_state_named(face["state"]);
  if (face.contains("refused")) seen.refused = face["refused"].get<std::vector<std::string>>();
  return seen;
}

EditConditions conditions_in(const Request& request) {
  EditConditions conditions{.once_per_photo =
                                request.optional<bool>("once_per_photo").value_or(false)};
  const Json expected = request.optional<Json>("expect").value_or(Json::object());
  for (const Json& face : expected.value("faces", Json::array()))
    conditions.labels.push_back(seen_label(face));
  if (expected.contains("size")) conditions.size = expected["size"].get<std::int64_t>();
  return conditions;
}

Edit edit_as_asked(Session& session, const Request& request,
                   const std::function<Edit(Gallery&)>& make) {
  const EditConditions conditions = conditions_in(request);
  return session.collection().edit(conditions.size ? faces_in(request) : Faces(), conditions, make);
}

// For the tasks that search before they write, and so cannot hold the gallery's lock throughout.
void check_conditions(Session& session, const Request& request) {
  edit_as_asked(session, request, [](Gallery&) { return Edit(); });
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

Edit separate(Gallery& gallery, const Json& body) {
  return separate_people(gallery, body.at("person"), body.at("name"));
}

Edit confirm(Gallery& gallery, const Json& body) {
  return confirm_names(gallery, body.at("faces").get<Faces>());
}

Reply group(Session& session, const Request& request) {
  return edit_json(session.collection().group(faces_in(request), conditions_in(request)));
}

template <FaceState kState>
Reply change_state(Session& session, const Request& request) {
  return edit_json(
      session.collection().set_state(faces_in(request), kState, conditions_in(request)));
}

Reply accept(Session& session, const Request& request) {
  check_conditions(session, request);
  return edit_json(session.recognizer().accept(request.optional<std::string>("name")));
}

Reply set_born(Session& session, const Request& request) {
  const Person person = set_birth(*session.gallery(), request.json().at("name"),
                                  request.optional<std::string>("born").value_or(""));
  return person_json(person);
}

Reply undo_last(Session& session, const Request& request) {
  return edit_json(session.undo(request.optional<std::int64_t>("id")));
}

Reply redo_last(Session& session, const Request& request) {
  return edit_json(session.redo(request.optional<std::int64_t>("id")));
}

Reply preview_forgetting(Session& session, const Request& request) {
  return erasure_json(session.recognizer().plan_erasure({request.text("person")}));
}

Reply forget_person(Session& session, const Request& request) {
  const Json body = request.json();
  ForgetOptions options{.faces = body.value("faces", Faces())};
  if (body.contains("person")) options.name = body["person"].get<std::string>();
  check_conditions(session, request);
  const Erasure erasure = session.recognizer().plan_erasure(options);
  session.jobs().discard("evaluation");  // It and its report may show them.
  session.keep_report("");
  session.discard_copies();
  session.drop_undone_edits();
  const Remains remains = session.recognizer().forget(erasure);
  session.cameras().feed().clear();
  return erasure_json(erasure, remains);
}

}  // namespace

Routes editing_routes() {
  const auto edit = [](const std::string& path, Edit (*make)(Gallery&, const Json&)) {
    return Route{"POST", "/api/edits/" + path, [=](Session& session, const Request& request) {
                   const Json body = request.json();
                   return Reply(edit_json(edit_as_asked(
                       session, request, [&](Gallery& gallery) { return make(gallery, body); })));
                 }};
  };
  return {edit("name", name),
          edit("unname", unname),
          edit("review", answer),
          edit("rename", rename),
          edit("merge", merge),
          edit("separate", separate),
          edit("confirm", confirm),
          {"POST", "/api/edits/group", group},
          {"POST", "/api/edits/hide", change_state<FaceState::kHidden>},
          {"POST", "/api/edits/show", change_state<FaceState::kShown>},
          {"POST", "/api/edits/remove", change_state<FaceState::kNotAFace>},
          {"POST", "/api/edits/accept", accept},
          {"POST", "/api/people/born", set_born},
          {"POST", "/api/undo", undo_last},
          {"POST", "/api/redo", redo_last},
          {"GET", "/api/look-alikes", preview_forgetting},
          {"POST", "/api/forget", forget_person}};
}

}  // namespace facespan::server
