#include "facespan/server/server.h"

#include "facespan/core/advice.h"
#include "facespan/core/stop.h"
#include "facespan/server/gate.h"
#include "facespan/server/http.h"
#include "facespan/server/monitor.h"
#include "facespan/server/uploads.h"

namespace facespan {
namespace {

using server::Access;
using server::Caller;
using server::refuse;
using server::Scope;

// Each open connection holds a thread, and a browser alone opens six. These are besides those of
// the queues, so that there are some left to say that a queue is full.
constexpr std::size_t kSpareThreads = 48;
constexpr std::size_t kMostThreads = 2048;
constexpr std::size_t kMostWaitingConnections = 1024;

// A browser reads nothing while its user chooses where to save a download, or has paused it.
constexpr std::chrono::hours kLongestPause(1);

// httplib takes a request from its headers to its answer on one thread.
thread_local std::optional<server::Exchange> under_way;

bool matches(std::string_view pattern, std::string_view path) {
  const std::size_t id = pattern.find(":id");
  if (id == std::string_view::npos) return pattern == path;
  return path.starts_with(pattern.substr(0, id)) &&
         path.substr(std::min(path.find('/', id), path.size())) == pattern.substr(id + 3);
}

Scope least_scope_for(Access access) {
  return access == Access::kIdentify ? Scope::kIdentify
         : access == Access::kEnroll ? Scope::kEnroll
         : access == Access::kEvents ? Scope::kWatch
                                     : Scope::kAdminister;
}

bool may_use(const Caller& caller, Access access) {
  if (caller.scope == Scope::kMonitor) return access == Access::kMetrics;
  if (caller.scope == Scope::kWatch) return access == Access::kEvents;
  return caller.scope == Scope::kAdminister || caller.scope >= least_scope_for(access);
}

server::Credentials credentials_in(const httplib::Request& request, Access access) {
  const std::string header = request.get_header_value("Authorization");
  const bool is_bearer = strncasecmp(header.c_str(), "Bearer ", 7) == 0;
  const bool takes_key = access == Access::kPictures || access == Access::kEvents;
  return {is_bearer ? header.substr(7) : "", takes_key ? request.get_param_value("key") : ""};
}

// As RFC 6750 asks.
void ask_for_key(const httplib::Request& request, httplib::Response& response) {
  response.set_header("WWW-Authenticate", request.has_header("Authorization")
                                              ? R"(Bearer realm="facespan", error="invalid_token")"
                                              : R"(Bearer realm="facespan")");
  refuse(response, 401,
         "send 'Authorization: Bearer KEY', with your key, or the token that the server gave when "
         "it started");
}

ServerOptions checked(ServerOptions options) {
  constexpr const char* kTokenLetters =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~+/=";
  if (options.token.find_first_not_of(kTokenLetters) != std::string::npos) {
    throw InputError("a token may hold only ASCII letters, digits and - . _ ~ + / =");
  }
  if (options.port < 0 || options.port > 65535)
    throw InputError("there is no port {}", options.port);
  if (options.queue < 1 || options.queue > 1000)
    throw InputError("a queue has 1 to 1000 places, not {}", options.queue);
  return options;
}

std::unique_ptr<httplib::Server> make_http(const ServerOptions& options) {
  if (options.tls_cert.empty()) return std::make_unique<httplib::Server>();
  auto http =
      std::make_unique<httplib::SSLServer>(options.tls_cert.c_str(), options.tls_key.c_str());
  if (http->is_valid()) return http;
  throw InputError(
      "{} and {} must be a certificate and its private key, in PEM and with no passphrase",
      options.tls_cert, options.tls_key);
}

}  // namespace

struct Server::Parts {
  Parts(const Path& gallery, const ServerOptions& given)
      : Parts(gallery, given, server::KeyFile(given.keys), server::CameraSetup::of(given)) {}

  Parts(const Path& gallery, const ServerOptions& given, server::KeyFile keys,
        const server::CameraSetup& setup)
      : options(checked(given)),
        gate(options, !keys.keys().empty()),
        http(make_http(options)),
        monitor(options.log) {
    if (keys.keys().empty() && options.token.empty()) options.token = server::random_secret();
    bind();
    if (setup.broker) mqtt.emplace(*setup.broker);
    callers = std::make_unique<server::Callers>(gallery, options, std::move(keys), setup,
                                                mqtt ? &*mqtt : nullptr);
    add_routes();
  }

  void bind() {
    // httplib's default would let a second server share the port, and get half the requests.
    http->set_socket_options([](socket_t socket) {
      const int on = 1;
      setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    });
    http->set_payload_max_length(kMaxRequestBytes).set_tcp_nodelay(true).set_keep_alive_timeout(1);
    http->set_write_timeout(kLongestPause);
    const int asked = options.port;
    errno = EADDRNOTAVAIL;  // Looking up a name sets none.
    if (asked == 0) options.port = http->bind_to_any_port(options.host);
    if (asked == 0 ? options.port > 0 : http->bind_to_port(options.host, asked)) return;
    throw InputError("cannot listen on port {} of {}: {}; choose another with {}, or 0 for any",
                     asked, options.host, std::strerror(errno), option_text("port"));
  }

  // From the headers alone, so before any of a body is read. Returns whether it may go on.
  bool admit(const httplib::Request& request, httplib::Response& response) const {
    const std::string method = request.method == "HEAD" ? "GET" : request.method;
    const auto route = std::ranges::find_if(routes, [&](const server::Route& one) {
      return one.method == method && matches(one.path, request.path);
    });
    const Access access = route == routes.end() ? Access::kAdminister : route->access;
    under_way.emplace().caller = callers->with(credentials_in(request, access));
    if (route != routes.end()) under_way->route = route->method + ' ' + route->path;

    const std::string host = request.get_header_value("Host");
    const std::string origin = request.get_header_value("Origin");
    if (!gate.answers_to(host, request.local_addr)) {
      refuse(response, 403, "the server does not answer to this host name");
    } else if (request.has_header("Origin") && !gate.is_own(origin, host) &&
               !gate.is_allowed(origin)) {
      refuse(response, 403, "the server does not answer the pages of this origin");
    } else if (request.method == "OPTIONS" && gate.is_allowed(origin)) {
      response.status = 204;  // A browser asks so, with no key, before it calls another site.
      response.set_header("Access-Control-Allow-Headers",
                          "Authorization, Content-Type, Last-Event-ID");
      response.set_header("Access-Control-Max-Age", "600");
    } else if (access != Access::kAnyone && !under_way->caller) {
      ask_for_key(request, response);
    } else if (route == routes.end()) {
      refuse(response, 404, "there is no such route; see /api/openapi.yaml");
    } else if (access != Access::kAnyone && !may_use(*under_way->caller, access)) {
      refuse(
          response, 403,
          fmt::format("this takes a key with the scope {}", scope_name(least_scope_for(access))));
    } else if (request.has_header("Transfer-Encoding")) {
      refuse(response, 411, "say how long the request is, with Content-Length");
    } else if (request.get_header_value_u64("Content-Length") > kMaxRequestBytes) {
      refuse(response, 413,
             fmt::format("a request may have up to {} MiB", kMaxRequestBytes >> 20U));
    } else if (method == "GET" && request.get_header_value_u64("Content-Length") > 0) {
      refuse(response, 413, "a GET has no body");  // It would be held in memory, for anyone.
    } else {
      return true;
    }
    return false;
  }

  void answer(const server::Route& route, const httplib::Request& http_request,
              const httplib::ContentReader* reader, httplib::Response& response) {
    // The routes that need no gallery do not look at the session that they are given.
    const Caller* caller = under_way->caller;
    server::Session& session =
        caller && caller->session ? *caller->session : *callers->sessions().front();
    const std::shared_ptr<void> place =
        route.takes_photos ? session.join_queue(options.queue) : nullptr;
    if (route.takes_photos && !place) {
      server::discard_body(http_request, *reader);
      throw server::Busy("too many photos are waiting; try again in a moment");
    }

    // The library's notes may name people and files, so nobody hears them.
    const std::stop_source own_work;
    const StopScope scope(own_work.get_token());
    const ListenerScope unheard(nullptr);
    server::Request request = server::request_of(http_request, reader);
    request.caller = caller;
    request.is_still_allowed = [this, caller, shown = credentials_in(http_request, route.access)] {
      return callers->with(shown) == caller;
    };
    if (!route.takes_photos) {
      send(response, route.answer(session, request));
      return;
    }
    send(response, session.decoding([&] {
      take_body_as_upload(request, http_request.get_header_value("Content-Type"));
      return route.answer(session, request);
    }));
  }

  static void explain(const httplib::Request& /*request*/, httplib::Response& response,
                      const std::exception_ptr& thrown) {
    try {
      std::rethrow_exception(thrown);
    } catch (const server::Forbidden& error) {
      refuse(response, 403, error.what());
    } catch (const server::Busy& error) {
      response.set_header("Retry-After", "1");
      refuse(response, 503, error.what());
    } catch (const Conflict& error) {
      response.status = 409;
      const bool is_twice = error.reason == Conflict::Reason::kNamedTwice;
      server::send(response, Json{{"error", error.what()},
                                  {"reason", is_twice ? "named_twice" : "changed"},
                                  {"faces", error.faces}});
    } catch (const InputError& error) {
      refuse(response, 400, error.what());
    } catch (const Json::exception& error) {
      refuse(response, 400, fmt::format("the request's JSON is wrong: {}", error.what()));
    } catch (const std::exception& error) {
      refuse(response, 500, error.what());
    }
  }

  // Just before the answer is sent, whatever it is.
  void see_off(const httplib::Request& request, httplib::Response& response) {
    if (const std::string origin = request.get_header_value("Origin"); gate.is_allowed(origin))
      response.set_header("Access-Control-Allow-Origin", origin);
    monitor.record(std::exchange(under_way, std::nullopt).value_or(server::Exchange()),
                   request.remote_addr, response.status);
  }

  void add_routes() {
    for (const auto list :
         {server::asset_routes, server::browsing_routes, server::camera_routes,
          server::editing_routes, server::job_routes, server::media_routes, server::practice_routes,
          server::publish_routes, server::upload_routes}) {
      std::ranges::move(list(), std::back_inserter(routes));
    }
    const auto metrics = [this](server::Session&, const server::Request& request) {
      return server::Reply(monitor.metrics(*request.caller, callers->sessions()),
                           "text/plain; version=0.0.4; charset=utf-8");
    };
    routes.push_back({"GET", "/metrics", metrics, Access::kMetrics});

    using Request = httplib::Request;
    using Response = httplib::Response;
    for (const server::Route& route : routes) {
      if (route.method == "GET") {
        http->Get(route.path, [this, &route](const Request& request, Response& response) {
          answer(route, request, nullptr, response);
        });
      } else {
        http->Post(route.path, [this, &route](const Request& request, Response& response,
                                              const httplib::ContentReader& reader) {
          answer(route, request, &reader, response);
        });
      }
    }
    http->set_pre_routing_handler([this](const Request& request, Response& response) {
      using Handling = httplib::Server::HandlerResponse;
      return admit(request, response) ? Handling::Unhandled : Handling::Handled;
    });
    http->set_expect_100_continue_handler([this](const Request& request, Response& response) {
      return admit(request, response) ? 100 : response.status;
    });
    http->set_exception_handler(explain);
    http->set_post_routing_handler(
        [this](const Request& request, Response& response) { see_off(request, response); });
    // Not stored, or a forgotten face would stay in the browser's cache.
    http->set_default_headers({{"Cache-Control", "no-store"},
                               {"Cross-Origin-Resource-Policy", "same-origin"},
                               {"Referrer-Policy", "same-origin"},
                               {"X-Content-Type-Options", "nosniff"}});
    std::size_t threads = kSpareThreads;
    for (server::Session* session : callers->sessions())
      threads +=
          options.queue + (session->cameras().count() > 0 ? server::Session::kMostListeners : 0);
    threads = std::min(threads, kMostThreads);
    http->new_task_queue = [threads] {
      return new httplib::ThreadPool(threads, threads, kMostWaitingConnections);
    };
  }

  ServerOptions options;
  server::Gate gate;
  std::unique_ptr<httplib::Server> http;
  server::Monitor monitor;
  server::Routes routes;
  std::optional<server::MqttClient> mqtt;  // It outlasts the cameras, to send their last events.
  std::unique_ptr<server::Callers> callers;
};

Server::Server(const Path& gallery, const ServerOptions& options)
    : parts_(std::make_unique<Parts>(gallery, options)) {
  // Whoever has the token is about to open the app, which begins with the groups.
  const Caller* user = parts_->callers->with({parts_->options.token});
  if (user && user->session->collection().status().has_unclustered_faces)
    server::start_clustering(*user->session);
}

Server::~Server() = default;

std::string Server::url() const {
  const ServerOptions& options = parts_->options;
  return fmt::format("{}://{}/{}", options.tls_cert.empty() ? "http" : "https",
                     server::authority_of(options),
                     options.token.empty() ? "" : "#token=" + options.token);
}

Json Server::address() const {
  const ServerOptions& options = parts_->options;
  return {{"url", url()},
          {"port", options.port},
          {"token", options.token.empty() ? Json() : Json(options.token)}};
}

void Server::run() { parts_->http->listen_after_bind(); }

void Server::stop() {
  parts_->http->wait_until_ready();
  for (server::Session* session : parts_->callers->sessions()) session->cameras().stop();
  parts_->http->stop();
  while (parts_->http->is_running()) {
    server::cut_paused_downloads(parts_->options.port);
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

}  // namespace facespan
