#include "facespan/report/face_json.h"
#include "facespan/report/masks_json.h"
#include "facespan/server/routes.h"
#include "facespan/server/session.h"
#include "facespan/server/zip.h"

namespace facespan::server {
namespace {

Reply consents(Session& session, const Request& /*request*/) {
  return Json{{"agreed", session.recognizer().agree({})}};
}

Reply agree(Session& session, const Request& request) {
  const Json body = request.json();
  return Json{{"agreed", session.recognizer().agree(body.at("names"), body.at("agreed"))}};
}

Reply start_copies(Session& session, const Request& request) {
  const Json body = request.json();
  auto media = body.at("media").get<std::vector<MediaId>>();
  std::set<MediaId> seen;
  std::erase_if(media, [&](MediaId id) { return !seen.insert(id).second; });
  session.jobs().start("copying", [&session, media, solid = body.value("solid", false),
                                   mute = body.value("mute", false)] {
    return Json{
        {"skipped", array_of(session.publication().make(media, solid, mute), skipped_json)}};
  });
  return session.jobs().status();
}

Reply start_correction(Session& session, const Request& request) {
  Json line = request.json();
  const std::int64_t id = line.at("copy");
  line["path"] = session.publication().copy(id).result.path.native();
  const Masks masks = masks_from(line.dump(), "the request").front();
  session.jobs().start("copying", [&session, id, masks] {
    session.publication().correct(id, masks);
    return Json::object();
  });
  return session.jobs().status();
}

Json copy_json(const Publication::Copy& copy) {
  Json document = file_json(copy.result);
  for (const char* field : {"faces", "appearances", "passed_over"}) document.erase(field);
  document.update({{"id", copy.id},
                   {"media", copy.media.id},
                   {"size", {copy.media.size.width, copy.media.size.height}},
                   {"copy", copy.file().filename().native()}});
  return document;
}

Reply copies(Session& session, const Request& /*request*/) {
  return Json{{"copies", array_of(session.publication().copies(), copy_json)}};
}

Reply discard(Session& session, const Request& request) {
  session.discard_copies();
  return copies(session, request);
}

Reply copy_picture(Session& session, const Request& request) {
  const Publication::Copy copy = session.publication().copy(request.count("id"));
  return picture_reply(session, request, {copy.media, copy.file()});
}

Reply file(Session& session, const Request& request) {
  Reply reply("", "application/octet-stream");
  reply.file = session.publication().copy(request.count("id")).file();
  return reply;
}

Reply zip_of_copies(Session& session, const Request& /*request*/) {
  std::vector<Path> files;
  for (const Publication::Copy& copy : session.publication().copies()) files.push_back(copy.file());
  if (files.empty()) throw InputError("there are no copies");
  Reply reply("", "application/zip");
  // They have no location to erase.
  reply.stream = [=](const auto& write) { write_zip(files, {}, Location::kKept, write); };
  return reply;
}

}  // namespace

Routes publish_routes() {
  return {{"GET", "/api/consents", consents},
          {"POST", "/api/consents/set", agree},
          {"POST", "/api/jobs/publish", start_copies},
          {"POST", "/api/jobs/correct", start_correction},
          {"GET", "/api/copies", copies},
          {"POST", "/api/copies/discard", discard},
          {"GET", "/api/copies/:id/picture", copy_picture, Access::kPictures},
          {"GET", "/api/copies/:id/file", file, Access::kPictures},
          {"GET", "/api/copies-zip", zip_of_copies, Access::kPictures}};
}

}  // namespace facespan::server
