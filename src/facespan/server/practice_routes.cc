#include "facespan/core/atomic_file.h"
#include "facespan/core/text.h"
#include "facespan/data/clip_files.h"
#include "facespan/report/actions_output.h"
#include "facespan/server/routes.h"
#include "facespan/server/session.h"

namespace facespan::server {
namespace {

Path practice_folder(const Request& request, const std::string& typed) {
  const Path folder = request.path(typed);
  check_links(*request.caller, folder);
  return folder;
}

PracticeLog log_in(const Request& request) {
  return PracticeLog(practice_folder(request, request.json().at("folder")));
}

Reply practices(Session& /*session*/, const Request& request) {
  return practice_json(PracticeLog(practice_folder(request, request.text("folder"))));
}

Reply open_video(Session& session, const Request& request) {
  const Path path = request.path(request.json().at("path"));
  if (std::error_code absent; !std::filesystem::is_regular_file(path, absent))
    throw InputError("there is no file {}", path);
  return session.decoding([&] {
    VideoReader video(path);
    const cv::Size size = video.next().value_or(Frame()).image.size();
    const std::string taken = video.tags().taken.text;
    return Json{{"id", session.videos().add({{.size = size, .seconds = video.seconds()}, path})},
                {"path", path.native()},
                {"size", {size.width, size.height}},
                {"seconds", video.seconds()},
                {"taken", taken.empty() ? Json() : Json(taken)}};
  });
}

Reply video_frame(Session& session, const Request& request) {
  return picture_reply(session, request, session.videos().at(request.count("id")));
}

Reply video_file(Session& session, const Request& request) {
  Reply reply("", "video/mp4");
  reply.file = session.videos().at(request.count("id")).file;
  return reply;
}

// As the command line takes it.
std::string place_in(const Json& body, const char* name) {
  return fmt::format("{}", fmt::join(body.value(name, std::vector<double>()), ","));
}

Reply start_practice(Session& session, const Request& request) {
  const Json body = request.json();
  const Path video = session.videos().at(body.at("video")).file;
  const Path folder = practice_folder(request, body.at("folder"));
  require_writable(folder / "videos" / "new.json");
  const ActionsOptions options{.naming = {.person = clean_name(body.at("name").get<std::string>()),
                                          .at = place_in(body, "at")},
                               .hoop = place_in(body, "hoop")};
  const std::string day = clean_name(body.at("day").get<std::string>());
  if (options.naming.at.empty() || options.naming.person.empty() || day.empty())
    throw InputError("point at the player, and give their name and the day");
  session.recognizer().note_output(folder, options.naming.person);
  session.jobs().start("analysis", [=] {
    Actions found = find_actions(video, options);
    Json document = actions_json(found);
    document.update({{"at", body["at"]}, {"hoop", body.value("hoop", Json())}});
    return Json{{"id", PracticeLog(folder).add(found, day, document, body.value("replaces", ""))},
                {"skipped", document["skipped"]}};
  });
  return session.jobs().status();
}

Reply correct_outcome(Session& /*session*/, const Request& request) {
  const Json body = request.json();
  const Json& result = body.at("result");
  if (!result.is_null() && result != "made" && result != "missed")
    throw InputError("'result' is made, missed or null");
  const PracticeLog log = log_in(request);
  log.correct(body.at("throw"), result.is_null() ? std::nullopt : outcome_named(result));
  return practice_json(log);
}

Reply remove_practice(Session& /*session*/, const Request& request) {
  const PracticeLog log = log_in(request);
  log.remove(request.json().at("id"));
  return practice_json(log);
}

}  // namespace

Routes practice_routes() {
  return {{"GET", "/api/practice", practices},
          {"POST", "/api/practice/open", open_video},
          {"GET", "/api/practice/videos/:id/picture", video_frame, Access::kPictures},
          {"GET", "/api/practice/videos/:id/video", video_file, Access::kPictures},
          {"POST", "/api/jobs/practice", start_practice},
          {"POST", "/api/practice/correct", correct_outcome},
          {"POST", "/api/practice/remove", remove_practice}};
}

}  // namespace facespan::server
