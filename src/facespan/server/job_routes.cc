#include "facespan/core/text.h"
#include "facespan/media/photo_files.h"
#include "facespan/report/evaluated_json.h"
#include "facespan/report/face_json.h"
#include "facespan/report/gallery_json.h"
#include "facespan/report/html_report.h"
#include "facespan/server/callers.h"
#include "facespan/server/routes.h"
#include "facespan/server/session.h"

namespace facespan::server {
namespace {

namespace fs = std::filesystem;

Path path_in(const Request& request) { return request.path(request.json().at("path")); }

Reply start_scan(Session& session, const Request& request) {
  std::vector<Path> inputs;
  if (const auto path = request.optional<std::string>("path")) {
    inputs.push_back(request.path(*path));
    if (std::error_code error; !fs::exists(inputs.front(), error))
      throw InputError("there is no folder {}", inputs.front());
  }
  const ScanOptions options{.prune = request.optional<bool>("prune").value_or(false),
                            .cluster = true};
  std::vector<Path> named = inputs;
  if (inputs.empty()) {  // It names the library's folders.
    for (const LibraryFolder& folder : session.recognizer().folders())
      named.push_back(request.path(folder.path));
  }
  session.jobs().start("scan", [&session, inputs, options, named, caller = request.caller] {
    for (const Path& folder : named) check_links(*caller, folder);
    return scan_json(session.recognizer().scan(inputs, options));
  });
  return session.jobs().status();
}

Reply remove_from_library(Session& session, const Request& request) {
  return Json{{"removed", session.recognizer().remove_folder(path_in(request))}};
}

Reply start_cluster(Session& session, const Request& /*request*/) {
  start_clustering(session);
  return session.jobs().status();
}

Reply start_export(Session& session, const Request& request) {
  session.jobs().start("export", [&session, folder = path_in(request)] {
    Json result = exported_json(session.recognizer().export_labels({folder}));
    result["path"] = folder.native();
    return result;
  });
  return session.jobs().status();
}

Reply start_album(Session& session, const Request& request) {
  session.jobs().start("album", [&session, folder = path_in(request)] {
    std::vector<Skipped> skipped;
    for (const auto& [name, found] : session.recognizer().find_everyone({.album = folder}))
      std::ranges::copy(found.not_copied, std::back_inserter(skipped));
    return Json{{"path", (folder / "index.html").native()},
                {"skipped", array_of(skipped, skipped_json)}};
  });
  return session.jobs().status();
}

Json evaluate_folder(Session& session, const Path& folder) {
  const EvaluateOptions options = options_to_evaluate(session.recognizer());
  const Evaluated evaluated = evaluate(DataSource{folder}, options);
  const std::string command = fmt::format("facespan evaluate {} -p {}{} --report report.html",
                                          shell_word(folder), shell_word(options.pipelines.front()),
                                          options.networks.encoder == kBuiltin ? " --builtin" : "");
  session.keep_report(write_report(std::get<PipelineEvaluation>(evaluated), command));
  return evaluated_json(evaluated);
}

Reply start_evaluation(Session& session, const Request& request) {
  const Path folder = path_in(request);
  if (std::error_code absent; request.caller->folders && !fs::is_directory(folder, absent))
    throw Forbidden("this key may evaluate only a folder, since a list could name any path");
  session.jobs().start("evaluation", [&session, folder, caller = request.caller] {
    check_links(*caller, folder);
    return evaluate_folder(session, folder);
  });
  return session.jobs().status();
}

Reply stop(Session& session, const Request& /*request*/) {
  session.jobs().stop();
  return session.jobs().status();
}

Reply report(Session& session, const Request& /*request*/) {
  Reply page(session.report(), "text/html; charset=utf-8");
  if (page.body.empty()) throw InputError("there is no report; run an evaluation");
  // Its own policy lets it run its scripts, and this keeps them away from the app's token.
  page.policy = "sandbox allow-scripts allow-downloads; frame-ancestors 'none'";
  return page;
}

Reply folders(Session& /*session*/, const Request& request) {
  const Path folder = request.path(request.text("path"));
  std::error_code error;
  std::vector<std::string> names;
  std::vector<std::string> videos;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    std::error_code unreadable;
    if (is_system_clutter(entry)) continue;
    if (entry.is_directory(unreadable)) {
      names.push_back(entry.path().filename());
    } else if (has_video_extension(entry)) {
      videos.push_back(entry.path().filename());
    }
  }
  if (error) throw InputError("cannot read {}: {}", folder, error.message());
  std::ranges::sort(names, natural_less);
  std::ranges::sort(videos, natural_less);
  return Json{{"path", folder.native()}, {"folders", names}, {"videos", videos}};
}

}  // namespace

void start_clustering(Session& session) {
  session.jobs().start("clustering", [&session] {
    if (session.gallery()->encoder()) session.recognizer().cluster();
    return Json::object();
  });
}

Routes job_routes() {
  return {{"POST", "/api/jobs/scan", start_scan},
          {"POST", "/api/jobs/cluster", start_cluster},
          {"POST", "/api/jobs/export", start_export},
          {"POST", "/api/jobs/album", start_album},
          {"POST", "/api/jobs/evaluate", start_evaluation},
          {"POST", "/api/jobs/stop", stop},
          {"POST", "/api/library/remove", remove_from_library},
          {"GET", "/api/report", report, Access::kPictures},
          {"GET", "/api/folders", folders}};
}

}  // namespace facespan::server
