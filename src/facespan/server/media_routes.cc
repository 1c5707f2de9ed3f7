#include <sstream>

#include "facespan/face/detect/quarter_turns.h"
#include "facespan/report/face_json.h"
#include "facespan/report/gallery_json.h"
#include "facespan/server/routes.h"
#include "facespan/server/session.h"
#include "facespan/server/zip.h"

namespace facespan::server {
namespace {

constexpr Index kLargestPicture = 2048;

MediaFilter filter_in(const Request& request) {
  const auto field = [&](const char* name) { return request.has(name) ? request.text(name) : ""; };
  const auto lines = [&](const char* name) {
    std::vector<std::string> all;
    std::istringstream text(field(name));
    for (std::string line; std::getline(text, line);) all.push_back(line);
    return all;
  };
  return {lines("with"), lines("without"), field("from"), field("to"),
          field("folder").empty() ? Path() : request.path(field("folder"))};
}

Reply many_media(Session& session, const Request& request) {
  const MediaPage page = session.collection().media(
      filter_in(request), request.count("newest_first", 0) > 0, request.page());
  return Json{{"media", array_of(page.items, media_json)},
              {"total", page.total},
              {"undated", page.undated}};
}

Reply media_ids(Session& session, const Request& request) {
  return Json{{"ids", session.recognizer().media(filter_in(request),
                                                 request.count("newest_first", 0) > 0)}};
}

Reply one_media(Session& session, const Request& request) {
  return media_json(session.collection().media(request.count("id")));
}

Reply picture(Session& session, const Request& request) {
  return picture_reply(session, request, session.collection().file_of(request.count("id")));
}

Reply video(Session& session, const Request& request) {
  const auto [media, file] = session.collection().file_of(request.count("id"));
  if (!media.seconds) throw InputError("{} is a photo, not a video", media.id);
  Reply reply("",
              "video/mp4");  // Browsers go by the content, and play those formats that they can.
  reply.file = file;
  return reply;
}

Reply original(Session& session, const Request& request) {
  Reply reply("", "application/octet-stream");
  reply.file = session.collection().file_of(request.count("id")).file;
  return reply;
}

Reply zip(Session& session, const Request& request) {
  Reply reply("", "application/zip");
  const Location location =
      request.count("keep_location", 0) > 0 ? Location::kKept : Location::kErased;
  std::vector<Path> missing;
  const std::vector<Path> files =
      session.recognizer().files_of(request.text("name"), request.count("confirmed", 0) > 0,
                                    [&](const Skipped& file) { missing.push_back(file.path); });
  reply.stream = [=](const auto& write) { write_zip(files, missing, location, write); };
  return reply;
}

Reply zip_contents(Session& session, const Request& request) {
  const std::string& name = request.text("name");
  Json missing = Json::array();
  const Index confirmed =
      std::ssize(session.recognizer().files_of(name, true, [](const Skipped&) {}));
  const Index all = std::ssize(session.recognizer().files_of(
      name, false, [&](const Skipped& file) { missing.push_back(skipped_json(file)); }));
  return Json{{"confirmed", confirmed}, {"unconfirmed", all - confirmed}, {"missing", missing}};
}

Reply face_picture(Session& session, const Request& request) {
  return {session.collection().picture_of(request.count("id")), "image/jpeg"};
}

Reply adjust(Session& session, const Request& request) {
  const Json body = request.json();
  return Json{
      {"changed", session.recognizer().adjust({.media = body.at("media"),
                                               .only_undated = body.value("only_undated", false),
                                               .date = request.optional<std::string>("date"),
                                               .turn = body.value("turn", 0)})}};
}

Reply draw(Session& session, const Request& request) {
  const auto sides = request.json().at("box").get<std::array<float, 4>>();
  const Box box(sides[0], sides[1], sides[2], sides[3]);
  return session.decoding(
      [&] { return stored_face_json(session.recognizer().draw_face(request.count("id"), box)); });
}

}  // namespace

Reply picture_reply(Session& session, const Request& request, const MediaFile& shown) {
  const Index side = std::clamp<Index>(request.count("size", kLargestPicture), 16, kLargestPicture);
  const std::optional<double> seconds = shown.media.seconds;
  return session.decoding([&] {
    const double time = std::clamp(request.number("time").value_or(0), 0.0, seconds.value_or(0));
    const Image image = seconds ? VideoReader::frame_at(shown.file, time) : read_image(shown.file);
    const int fitted = std::min(static_cast<int>(side), std::max(image.cols, image.rows));
    const Image small = fitted_within(image, fitted);
    const int turns = request.has("turned") ? shown.media.turns : 0;
    return Reply(encode_image(turns == 0 ? small : quarter_turned(small, turns), ".jpg", 85),
                 "image/jpeg");
  });
}

Routes media_routes() {
  return {{"GET", "/api/media", many_media},
          {"GET", "/api/media-ids", media_ids},
          {"POST", "/api/adjust", adjust},
          {"GET", "/api/media/:id", one_media},
          {"GET", "/api/media/:id/picture", picture, Access::kPictures},
          {"GET", "/api/media/:id/video", video, Access::kPictures},
          {"GET", "/api/media/:id/file", original, Access::kPictures},
          {"GET", "/api/zip", zip, Access::kPictures},
          {"GET", "/api/zip/contents", zip_contents},
          {"POST", "/api/media/:id/faces", draw},
          {"GET", "/api/faces/:id/picture", face_picture, Access::kPictures}};
}

}  // namespace facespan::server
