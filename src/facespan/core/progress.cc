#include "facespan/core/progress.h"

#include <atomic>
#include <mutex>
#include <utility>

#include "facespan/core/stop.h"

namespace facespan {
namespace {

std::mutex listener_mutex;
Listener* current_listener = nullptr;
std::atomic<bool> task_running = false;

}  // namespace

Listener* set_listener(Listener* listener) {
  const std::scoped_lock lock(listener_mutex);
  return std::exchange(current_listener, listener);
}

void send_note(const std::string& message) {
  const std::scoped_lock lock(listener_mutex);
  if (current_listener) current_listener->on_note(message);
}

Progress::Progress(std::string task, std::int64_t total)
    : state_{.task = std::move(task), .total = total}, outermost_(!task_running.exchange(true)) {}

Progress::~Progress() {
  if (!outermost_) return;
  const std::scoped_lock lock(listener_mutex);
  if (current_listener) current_listener->on_progress_end();
  task_running = false;
}

void Progress::advance(std::int64_t steps) {
  throw_if_stopped();
  if (!outermost_) return;
  const std::scoped_lock lock(listener_mutex);
  state_.done += steps;
  state_.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  if (current_listener) current_listener->on_progress(state_);
}

}  // namespace facespan
