#pragma once

#include <memory>

#include "facespan/core/files.h"
#include "facespan/face/network_options.h"

namespace facespan {

// Above a 200-megapixel phone's JPEG.
constexpr std::size_t kMaxRequestBytes = std::size_t{64} << 20U;

struct ServerOptions {
  int port = 8347;    // Zero takes any that is free.
  std::string token;  // By default a random one, for this run.
  NetworkOptions networks;
};

// The web app and the HTTP API of one gallery, on the loopback address. While it lives it is the
// library's Listener.
class Server {
 public:
  // Takes the port, and makes the gallery if there is none. Throws InputError if it cannot.
  Server(const Path& gallery, ServerOptions options);
  ~Server();
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;

  int port() const { return options_.port; }
  const std::string& token() const { return options_.token; }
  std::string url() const;  // Of the app, with the token.

  void run();   // Until stop().
  void stop();  // From another thread.

 private:
  struct Parts;
  ServerOptions options_;
  std::unique_ptr<Parts> parts_;
};

}  // namespace facespan
