#pragma once

#include <deque>
#include <map>

#include "facespan/server/keys.h"
#include "facespan/server/server_options.h"
#include "facespan/server/session.h"

namespace facespan::server {

// Who sent a request, and so what it may see and do.
struct Caller {
  std::string id;  // For the log: the start of its key's hash.
  Scope scope = Scope::kAdminister;
  Session* session = nullptr;                // Null for a monitor.
  std::optional<std::vector<Path>> folders;  // With none, it may name any path.
  std::string picture_key;                   // An administrator's. It is revoked with their key.
};

// What a request shows to be let in. Either may be empty.
struct Credentials {
  std::string secret;
  std::string picture_key;
};

// A server's keys and its token, with a session for each gallery that they or its cameras have. It
// follows the file of keys, so a key that is added works at once, and one that is deleted no longer
// does. Any thread may call it. Its callers and sessions last as long as it does.
class Callers {
 public:
  // `gallery` is that of the token, and of the keys and cameras that name none. Throws InputError.
  Callers(Path gallery, const ServerOptions& options, KeyFile keys, const CameraSetup& setup,
          MqttClient* mqtt);

  // Null if there is none. A secret is found by its hash, so the time taken tells nothing of it.
  const Caller* with(const Credentials& shown);

  std::vector<Session*> sessions();  // Never empty.

 private:
  using ByHash = std::map<std::string, const Caller*>;

  void take_keys(const std::vector<Key>& keys);
  Session& session_of(const Path& gallery);

  Path gallery_;
  NetworkOptions networks_;
  std::string token_;

  std::mutex mutex_;
  KeyFile keys_;
  std::deque<Session> sessions_;
  std::deque<Caller> callers_;
  ByHash by_secret_;
  ByHash by_picture_key_;
  bool has_started_ = false;
};

}  // namespace facespan::server
