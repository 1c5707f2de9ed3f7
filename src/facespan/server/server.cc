#include "facespan/server/server.h"

#define CPPHTTPLIB_LISTEN_BACKLOG \
  128  // Its own 5 makes clients that connect at once wait a second.

#include <httplib.h>
#include <openssl/crypto.h>
#include <openssl/rand.h>

#include "facespan/core/advice.h"
#include "facespan/core/json_values.h"
#include "facespan/gallery/store/clusters.h"
#include "facespan/server/routes.h"
#include "facespan/server/session.h"

namespace facespan {
namespace {

using server::Access;

// Each open connection holds a thread, and a browser alone opens six.
constexpr int kThreads = 64;

constexpr const char* kPolicy =
    "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'";

std::string random_secret() {
  std::array<unsigned char, 16> bytes{};
  if (RAND_bytes(bytes.data(), bytes.size()) != 1) throw std::runtime_error("no random numbers");
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

// In a time that tells nothing of where they differ.
bool same_secret(const std::string& given, const std::string& secret) {
  return given.size() == secret.size() &&
         CRYPTO_memcmp(given.data(), secret.data(), given.size()) == 0;
}

void send(httplib::Response& response, server::Reply reply) {
  response.set_header("Content-Security-Policy", reply.policy.empty() ? kPolicy : reply.policy);
  if (reply.stream) {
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

// A page elsewhere can make a browser send requests here, also under a name of its own that it has
// pointed at this address. The port is left open for those who forward it over SSH.
bool comes_from_here(const httplib::Request& request) {
  const std::string host = request.get_header_value("Host");
  const std::string name = host.substr(0, host.find(':'));
  return (name == "127.0.0.1" || name == "localhost") &&
         (!request.has_header("Origin") || request.get_header_value("Origin") == "http://" + host);
}

bool matches(std::string_view pattern, std::string_view path) {
  const std::size_t id = pattern.find(":id");
  if (id == std::string_view::npos) return pattern == path;
  return path.starts_with(pattern.substr(0, id)) &&
         path.substr(std::min(path.find('/', id), path.size())) == pattern.substr(id + 3);
}

server::Request request_of(const httplib::Request& http) {
  server::Request request{.body = http.body};
  request.fields.insert(http.path_params.begin(), http.path_params.end());
  request.fields.insert(http.params.begin(), http.params.end());
  for (const auto& [name, field] : http.form.fields) request.fields.emplace(name, field.content);
  for (const auto& [name, file] : http.form.files) {
    request.uploads.emplace(name, server::Upload{file.filename, file.content});
  }
  return request;
}

}  // namespace

server::Reply::Reply(const Json& document) : Reply(json_text(document), "application/json") {}

struct Server::Parts {
  // From the headers alone, so before any of a body is read. Returns whether it may go on.
  bool admit(const httplib::Request& request, httplib::Response& response) const {
    const auto route = std::ranges::find_if(routes, [&](const server::Route& one) {
      return one.method == request.method && matches(one.path, request.path);
    });
    const Access access = route == routes.end() ? Access::kToken : route->access;
    const bool allowed =
        access == Access::kAnyone ||
        same_secret(request.get_header_value("Authorization"), "Bearer " + token) ||
        (access == Access::kKey &&
         same_secret(request.get_param_value("key"), session->picture_key()));
    if (!comes_from_here(request)) {
      refuse(response, 403, "only pages and programs of this machine may ask");
    } else if (!allowed) {
      refuse(response, 401,
             "send 'Authorization: Bearer TOKEN', with the token that the server gave when it "
             "started");
    } else if (route == routes.end()) {
      refuse(response, 404, "there is no such route; see /api/openapi.yaml");
    } else if (request.has_header("Transfer-Encoding")) {
      refuse(response, 411, "say how long the request is, with Content-Length");
    } else if (request.get_header_value_u64("Content-Length") > kMaxRequestBytes) {
      refuse(response, 413,
             fmt::format("a request may have up to {} MiB", kMaxRequestBytes >> 20U));
    } else {
      return true;
    }
    return false;
  }

  void answer(const server::Route& route, const httplib::Request& request,
              httplib::Response& response) {
    try {
      send(response, route.answer(*session, request_of(request)));
    } catch (const InputError& error) {
      refuse(response, 400, error.what());
    } catch (const Json::exception& error) {
      refuse(response, 400, fmt::format("the request's JSON is wrong: {}", error.what()));
    } catch (const std::exception& error) {
      refuse(response, 500, error.what());
    }
  }

  void add_routes() {
    for (const auto list : {server::asset_routes, server::browsing_routes, server::editing_routes,
                            server::job_routes, server::media_routes, server::upload_routes}) {
      std::ranges::move(list(), std::back_inserter(routes));
    }
    for (const server::Route& route : routes) {
      const httplib::Server::Handler handler = [this, &route](const auto& request, auto& response) {
        answer(route, request, response);
      };
      route.method == "GET" ? http.Get(route.path, handler) : http.Post(route.path, handler);
    }
    http.set_pre_routing_handler([this](const auto& request, auto& response) {
      using Handling = httplib::Server::HandlerResponse;
      return admit(request, response) ? Handling::Unhandled : Handling::Handled;
    });
    http.set_expect_100_continue_handler([this](const auto& request, auto& response) {
      return admit(request, response) ? 100 : response.status;
    });
  }

  std::string token;
  server::Routes routes;
  std::optional<server::Session> session;
  httplib::Server http;
};

Server::Server(const Path& gallery, ServerOptions options)
    : options_(std::move(options)), parts_(std::make_unique<Parts>()) {
  constexpr const char* kTokenLetters =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~+/=";
  if (options_.token.empty()) options_.token = random_secret();
  if (options_.token.find_first_not_of(kTokenLetters) != std::string::npos) {
    throw InputError("a token may hold only ASCII letters, digits and - . _ ~ + / =");
  }
  if (options_.port < 0 || options_.port > 65535)
    throw InputError("there is no port {}", options_.port);
  parts_->token = options_.token;
  parts_->add_routes();

  httplib::Server& http = parts_->http;
  http.new_task_queue = [] { return new httplib::ThreadPool(kThreads); };
  http.set_payload_max_length(kMaxRequestBytes).set_tcp_nodelay(true).set_keep_alive_timeout(1);
  // Not stored, or a forgotten face would stay in the browser's cache.
  http.set_default_headers({{"Cache-Control", "no-store"},
                            {"Cross-Origin-Resource-Policy", "same-origin"},
                            {"Referrer-Policy", "same-origin"},
                            {"X-Content-Type-Options", "nosniff"}});
  // httplib's default would let a second server share the port, and get half the requests.
  http.set_socket_options([](socket_t socket) {
    const int on = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  });
  if (options_.port == 0) {
    options_.port = http.bind_to_any_port("127.0.0.1");
  } else if (!http.bind_to_port("127.0.0.1", options_.port)) {
    throw InputError("cannot listen on port {}: {}; choose another with {}, or 0 for any",
                     options_.port, std::strerror(errno), option_text("port"));
  }

  server::Session& session = parts_->session.emplace(gallery, options_.networks, random_secret());
  if (has_unclustered_faces(*session.gallery())) server::start_clustering(session);
}

Server::~Server() = default;

std::string Server::url() const {
  return fmt::format("http://127.0.0.1:{}/#token={}", port(), token());
}

void Server::run() { parts_->http.listen_after_bind(); }

void Server::stop() {
  parts_->http.wait_until_ready();
  parts_->http.stop();
}

}  // namespace facespan
