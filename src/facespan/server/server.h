#pragma once

#include <memory>

#include "facespan/core/json.h"
#include "facespan/server/server_options.h"

namespace facespan {

// Above a 200-megapixel phone's JPEG.
constexpr std::size_t kMaxRequestBytes = std::size_t{64} << 20U;

// The web app and the HTTP API, of one gallery or of those that its keys name, and their cameras.
class Server {
 public:
  // Takes the port, makes the galleries that are missing, and starts the cameras. Throws InputError
  // if it cannot.
  Server(const Path& gallery, const ServerOptions& options);
  ~Server();
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;

  std::string url() const;  // Of the app, with the token if there is one.
  Json address() const;     // That, the port and the token.

  void run();   // Until stop().
  void stop();  // From another thread. The requests that have begun are still answered.

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace facespan
