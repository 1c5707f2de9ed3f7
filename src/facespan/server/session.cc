#include "facespan/server/session.h"

#include "facespan/core/parallel.h"

namespace facespan::server {
namespace {

std::shared_ptr<void> place_among(std::atomic<int>& count, int most) {
  for (int now = count; now < most;) {
    if (count.compare_exchange_weak(now, now + 1)) return {&count, [&count](void*) { --count; }};
  }
  return nullptr;
}

}  // namespace

Session::Session(const Path& gallery, NetworkOptions options)
    : path_(gallery),
      recognizer_(gallery, std::move(options), EmptyGallery::kAllowed),
      decoders_(std::max(thread_count(), 2)) {
  require_file(gallery);
  Gallery::open_or_create(gallery);
}

std::shared_ptr<void> Session::join_queue(int most) { return place_among(queued_, most); }
std::shared_ptr<void> Session::join_listeners() { return place_among(listeners_, kMostListeners); }

void Session::discard_copies() {
  jobs_.discard("copying");
  publication_.discard();
}

std::string Session::report() {
  const std::scoped_lock lock(report_mutex_);
  return report_;
}

void Session::keep_report(std::string page) {
  const std::scoped_lock lock(report_mutex_);
  report_ = std::move(page);
}

Edit Session::undo(std::optional<std::int64_t> id) {
  const std::scoped_lock lock(undone_mutex_);
  return undone_.emplace_back(facespan::undo(*gallery(), id));
}

Edit Session::redo(std::optional<std::int64_t> id) {
  const std::scoped_lock lock(undone_mutex_);
  if (!id && !undone_.empty()) id = undone_.back().id;
  const auto place = std::ranges::find(undone_, id.value_or(0), &Edit::id);
  if (place == undone_.end()) throw InputError("there is nothing to redo");
  const UndoneEdit undone = std::move(*place);
  undone_.erase(place);
  return facespan::redo(*gallery(), undone);
}

void Session::drop_undone_edits() {
  const std::scoped_lock lock(undone_mutex_);
  undone_.clear();
}

}  // namespace facespan::server
