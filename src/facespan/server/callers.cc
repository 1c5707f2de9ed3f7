#include "facespan/server/callers.h"

#include "facespan/core/advice.h"
#include "facespan/core/hash.h"
#include "facespan/core/progress.h"

namespace facespan::server {

Callers::Callers(Path gallery, const ServerOptions& options, KeyFile keys, const CameraSetup& setup,
                 MqttClient* mqtt)
    : gallery_(std::move(gallery)),
      networks_(options.networks),
      token_(options.token),
      keys_(std::move(keys)) {
  const auto is_own = [&](const Path& named) { return named.empty() || named == gallery_; };
  const auto opens_own = [&](const Key& key) {
    return is_own(key.gallery) && key.scope != Scope::kMonitor;
  };
  refuse_given(
      {{"gallery", gallery_.filename() != kDefaultGallery && token_.empty() &&
                       std::ranges::none_of(keys_.keys(), opens_own) &&
                       std::ranges::none_of(setup.cameras, is_own, &CameraSetup::Entry::gallery)}},
      "would not be served, as every key names another");

  take_keys(keys_.keys());
  std::map<Session*, std::vector<CameraSetup::Entry>> cameras;
  for (const CameraSetup::Entry& camera : setup.cameras)
    cameras[&session_of(camera.gallery)].push_back(camera);
  if (sessions_.empty())
    throw InputError("there is nothing to serve, as the only keys are for monitoring");
  for (Session& session : sessions_)
    session.cameras().start(cameras[&session], options.watching, mqtt, setup.discovery);
  has_started_ = true;
}

// A key that is as it was stays the same caller.
void Callers::take_keys(const std::vector<Key>& keys) {
  const ByHash secrets = std::exchange(by_secret_, {});
  const ByHash picture_keys = std::exchange(by_picture_key_, {});
  const auto take = [&](const std::string& hash, Caller caller) {
    const Caller* old = secrets.contains(hash) ? secrets.at(hash) : nullptr;
    if (old && std::tie(old->scope, old->session, old->folders) ==
                   std::tie(caller.scope, caller.session, caller.folders)) {
      by_secret_[hash] = old;
      if (const auto pictures = picture_keys.find(sha256(old->picture_key));
          pictures != picture_keys.end())
        by_picture_key_.insert(*pictures);
      return;
    }
    if (caller.scope == Scope::kAdminister) {
      caller.picture_key = random_secret();
      by_picture_key_[sha256(caller.picture_key)] = &callers_.emplace_back(
          "pictures", Scope::kAdminister, caller.session, std::vector<Path>());
    }
    by_secret_[hash] = &callers_.emplace_back(std::move(caller));
  };
  if (!token_.empty()) take(sha256(token_), {"token", Scope::kAdminister, &session_of("")});
  for (const Key& key : keys) {
    try {
      Session* session = key.scope == Scope::kMonitor ? nullptr : &session_of(key.gallery);
      take(key.sha256, {key.sha256.substr(0, 8), key.scope, session, key.folders});
    } catch (const InputError& error) {
      if (!has_started_) throw;
      note("the key {:.8} does not work: {}", key.sha256, error.what());
    }
  }
}

Session& Callers::session_of(const Path& gallery) {
  const Path& path = gallery.empty() ? gallery_ : gallery;
  for (Session& session : sessions_) {
    if (std::error_code absent;
        session.path() == path || std::filesystem::equivalent(session.path(), path, absent))
      return session;
  }
  Session& session = sessions_.emplace_back(path, networks_);
  if (has_started_) session.cameras().start({}, {}, nullptr, "");
  return session;
}

const Caller* Callers::with(const Credentials& shown) {
  if (shown.secret.empty() && shown.picture_key.empty()) return nullptr;
  const std::scoped_lock lock(mutex_);
  if (keys_.read_again()) take_keys(keys_.keys());
  const auto find = [](const ByHash& callers, const std::string& secret) {
    const auto found = callers.find(sha256(secret));
    return found == callers.end() || secret.empty() ? nullptr : found->second;
  };
  const Caller* caller = find(by_secret_, shown.secret);
  return caller ? caller : find(by_picture_key_, shown.picture_key);
}

std::vector<Session*> Callers::sessions() {
  const std::scoped_lock lock(mutex_);
  std::vector<Session*> all;
  all.reserve(sessions_.size());
  for (Session& session : sessions_) all.push_back(&session);
  return all;
}

}  // namespace facespan::server
