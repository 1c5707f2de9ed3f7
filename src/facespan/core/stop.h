#pragma once

// Stopping long work from another thread, as Ctrl-C does in Python.

#include <stdexcept>
#include <stop_token>

namespace facespan {

class Stopped : public std::runtime_error {
 public:
  Stopped() : std::runtime_error("the work was stopped") {}
};

// While it lives, `token` can stop this thread's work, and that of the parallel loops it starts.
class StopScope {
 public:
  explicit StopScope(std::stop_token token);
  ~StopScope();
  StopScope(const StopScope&) = delete;
  StopScope& operator=(const StopScope&) = delete;

  static std::stop_token current();

 private:
  std::stop_token outer_;
};

// Each item of a parallel loop and each step of a Progress calls it, so few others need to.
void throw_if_stopped();

}  // namespace facespan
