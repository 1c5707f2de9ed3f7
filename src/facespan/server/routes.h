#pragma once

#include <functional>

#include "facespan/server/request.h"

namespace facespan::server {

// docs/openapi.yaml describes every route, and the tests hold the two together.

class Session;

struct Reply {
  Reply(const Json& document);  // NOLINT(google-explicit-constructor): most routes return JSON.
  Reply(std::string bytes, std::string media_type)
      : body(std::move(bytes)), type(std::move(media_type)) {}

  std::string body;
  std::string type;
  Path file;  // Sent in place of the body, in the ranges that are asked for.
  // Or this writes it piece by piece, and stops when a piece is not taken.
  std::function<void(const std::function<bool(std::string_view)>&)> stream;
  std::string policy;  // A Content-Security-Policy in place of the app's.
};

// Who may use a route.
enum class Access {
  kAnyone,    // It tells nothing of any gallery.
  kIdentify,  // These three are the least scope that it takes.
  kEnroll,
  kAdminister,
  kPictures,  // An administrator, also by the key in an address, since an <img> cannot send a
              // header.
  kEvents,    // As that, or a watcher.
  kMetrics,   // An administrator or a monitor.
};

struct Route {
  std::string method;
  std::string path;  // ":id" stands for a number.
  std::function<Reply(Session&, const Request&)> answer;
  Access access = Access::kAdminister;
  bool takes_photos = false;  // And so waits in the queue.
};
using Routes = std::vector<Route>;

// Each is defined in the file of its name.
Routes asset_routes();
Routes browsing_routes();
Routes camera_routes();
Routes editing_routes();
Routes job_routes();
Routes media_routes();
Routes practice_routes();
Routes publish_routes();
Routes upload_routes();

void start_clustering(Session& session);

// Coded anew, at the request's size and time, so that a browser gets an upright JPEG of any file.
Reply picture_reply(Session& session, const Request& request, const MediaFile& shown);

}  // namespace facespan::server
