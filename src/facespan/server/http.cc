#include "facespan/server/http.h"

#include <poll.h>

#include "facespan/core/json_values.h"

namespace facespan::server {
namespace {

constexpr const char* kPolicy =
    "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'";

bool read_form(const httplib::ContentReader& reader, Request& request) {
  constexpr int kMostParts = 1024;
  int parts = 0;
  std::string* content = nullptr;
  return reader(
      [&](const httplib::FormData& part) {
        // Some clients give a file no name.
        const bool is_upload = !part.filename.empty() || part.name == "photo" ||
                               part.name == "first" || part.name == "second";
        const Upload upload{part.filename.empty() ? part.name : part.filename, part.content_type};
        content = is_upload ? request.uploads.emplace(part.name, upload)->second.bytes.get()
                            : &(request.fields[part.name] = "");
        return ++parts <= kMostParts;
      },
      [&](const char* piece, std::size_t size) {
        content->append(piece, size);
        return true;
      });
}

}  // namespace

Reply::Reply(const Json& document) : Reply(json_text(document), "application/json") {}

void send(httplib::Response& response, Reply reply) {
  response.set_header("Content-Security-Policy", reply.policy.empty() ? kPolicy : reply.policy);
  if (reply.stream) {
    response.set_header("X-Accel-Buffering", "no");  // Or nginx would hold events back.
    response.set_chunked_content_provider(reply.type, [stream = reply.stream](
                                                          std::size_t, httplib::DataSink& sink) {
      try {
        stream([&](std::string_view piece) { return sink.write(piece.data(), piece.size()); });
      } catch (const std::exception&) {
        return false;  // It is too late for a message, but the client sees the answer break off.
      }
      sink.done();
      return true;
    });
  } else if (reply.file.empty()) {
    response.set_content(std::move(reply.body), reply.type);
  } else {
    response.set_file_content(reply.file, reply.type);
  }
}

void refuse(httplib::Response& response, int status, const std::string& cause) {
  response.status = status;
  send(response, Json{{"error", cause}});
}

void discard_body(const httplib::Request& http, const httplib::ContentReader& reader) {
  const auto ignore = [](const auto&...) { return true; };
  http.is_multipart_form_data() ? reader(ignore, ignore) : reader(ignore);
}

// httplib gives no access to its sockets, so they are looked for among the open files.
void cut_paused_downloads(int port) {
  std::error_code ignored;
  for (const auto& file : std::filesystem::directory_iterator("/proc/self/fd", ignored)) {
    pollfd socket{.fd = std::stoi(file.path().filename()), .events = POLLOUT};
    std::string address;
    int own_port = 0;
    httplib::detail::get_local_ip_and_port(socket.fd, address, own_port);
    if (own_port == port && poll(&socket, 1, 0) == 0) shutdown(socket.fd, SHUT_RDWR);
  }
}

Request request_of(const httplib::Request& http, const httplib::ContentReader* reader) {
  Request request;
  const auto read_body = [&](const char* piece, std::size_t size) {
    request.body.append(piece, size);
    return true;
  };
  if (reader &&
      !(http.is_multipart_form_data() ? read_form(*reader, request) : (*reader)(read_body)))
    throw InputError("the request's body is cut short, or is a malformed form");
  for (const auto& [name, value] : http.params | std::views::reverse) request.fields[name] = value;
  for (const auto& [name, value] : http.path_params) request.fields[name] = value;
  // A browser's EventSource sends it when it connects again.
  if (http.has_header("Last-Event-ID"))
    request.fields["after"] = http.get_header_value("Last-Event-ID");
  return request;
}

}  // namespace facespan::server
